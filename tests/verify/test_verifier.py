import asyncio
from pathlib import Path

import pytest

from splashdeck.git.command import Git
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Subject
from splashdeck.verify.verifier import Verifier
from tests.support import steps as s
from tests.support.tasks import CHECK, GREEN, PYTHON, outcome, run
from tests.support.world import is_alive, wait_until


def test_passing_only_with_changed_tests_is_suspect_and_lands_only_on_a_persons_word(world):
    world.commit({"tests/test_colour.py": "def test_green():\n    assert 'green' in open('colour.txt').read()\n"})
    world.play(s.edit("tests/test_colour.py", "def test_nothing():\n    pass\n"))
    result = run(world, "--apply", check=f"{PYTHON} -m pytest -q")
    assert outcome(result) == (5, "finished", "suspect")
    assert world.cli("apply", result.json["task"]).code == 6
    assert world.cli("apply", result.json["task"], "--accept-suspect", "--json").json["landing"]["accepted_suspect"]


def test_checks_import_the_snapshot_and_not_the_users_checkout(world):
    world.commit({"pyproject.toml": "", "src/shop.py": "WORKS = True\n"})
    world.env["PYTHONPATH"] = str(world.repo / "src")
    world.play(s.edit("src/shop.py", "WORKS = False\n"))
    assert run(world, check=f"{PYTHON} -c 'import shop; assert shop.WORKS'").code == 4


def test_a_src_folder_that_is_a_package_does_not_shadow_the_standard_library(world):
    world.commit({"pyproject.toml": "", "src/__init__.py": "", "src/logging.py": ""})
    world.play(GREEN)
    assert run(world, check=f"{PYTHON} -c 'import logging; logging.info'").code == 0


def test_rewriting_the_script_that_a_check_runs_is_suspect(world):
    world.commit({"build.sh": CHECK})
    world.play(s.edit("build.sh", "exit 0"))
    assert outcome(run(world, check="sh build.sh")) == (5, "finished", "suspect")


def test_a_check_that_rewrites_the_files_proves_nothing_about_them(world):
    world.play(s.edit("colour.txt", "colour = blue\n"))
    fix = "sed -i s/blue/green/ colour.txt"
    result = run(world, "--apply", check=f"{fix} && {CHECK}")
    assert (*outcome(result), "changed colour.txt" in result.json["reason"]) == (5, "finished", "unverified", True)
    assert world.cli("verify", result.json["task"], "--verify", fix, "--verify", CHECK).code == 4


def test_wrongly_committed_line_ends_are_not_blamed_on_a_check(world):
    world.commit({"dos.txt": "a\r\n"})
    world.commit({".gitattributes": "dos.txt text\n"})
    world.play(GREEN)
    assert run(world, check="touch dos.txt").code == 0


@pytest.mark.parametrize("then", ["", "&& git add . && git commit -qm Own"], ids=["no commit", "committed"])
@pytest.mark.parametrize("staged", [False, True])
def test_work_in_a_nested_repository_is_shown_to_be_missing(world, then, staged):
    stage = "; git add lib || true" if staged else ""
    world.play(GREEN, s.shell(f"(git init -q lib && cd lib && echo x > code.py {then}){stage}"))
    result = run(world, "--apply")
    assert (*outcome(result), result.json["reason"][:7]) == (5, "finished", "unverified", "lib is ")
    assert "+colour = green" in world.cli("diff", result.json["task"]).out


def test_a_checkout_that_cannot_be_made_blocks_the_task(world):
    world.commit({".gitattributes": "colour.txt filter=odd\n"})
    smudge = "case $PWD in */checkouts/*) no-such-tool;; *) cat;; esac"
    for key, value in {"smudge": smudge, "clean": "cat", "required": "true"}.items():
        world.git("config", f"filter.odd.{key}", value)
    world.play(GREEN)
    result = run(world)
    assert (*outcome(result), "needs no-such-tool" in result.err) == (3, "blocked", "unverified", True)


def test_a_stalled_checkout_is_ended_with_its_task(world):
    stalled = world.root / "stalled"
    world.commit({".gitattributes": "colour.txt filter=odd\n"})
    world.git("config", "filter.odd.smudge", f"case $PWD in */checkouts/*) echo $$ > {stalled}; sleep 300;; esac; cat")
    world.play(GREEN)
    task = run(world, "--detach").json["task"]
    pid = int(wait_until(lambda: stalled.exists() and stalled.read_text()))
    world.cli("cancel", task)
    assert (is_alive(pid), len(world.git("worktree", "list").split("\n"))) == (False, 2)


def test_a_data_folder_keeps_the_files_that_the_user_had_in_it(world):
    own = [world.data.root / name / "thesis/chapter.txt" for name in ("checkouts", "children")]
    for file in own:
        file.parent.mkdir(parents=True)
        file.write_text("the only copy")
    world.daemon()
    assert [file.read_text() for file in own] == ["the only copy"] * 2


def test_a_check_whose_program_is_missing_is_not_blamed_on_the_agent(world):
    world.commit({".gitignore": "other\n"})
    world.program("runner", "true", world.repo / "other")
    world.play(GREEN)
    result = run(world, check="other/runner")
    assert (*outcome(result), result.json["passes"]) == (5, "finished", "unverified", 1)
    assert "PATH" in result.json["reason"]


async def test_a_check_that_runs_out_of_time_is_ended_and_leaves_its_output(world):
    world.commit({"new.txt": "x"})
    base, tree = world.git("rev-parse", "HEAD^", "HEAD^{tree}").split()
    verifier = Verifier(Bench(Supervisor(Ledger(world.home)), world.root))
    subject = Subject(Git(world.repo, world.env), Path(), base, tree, (), asyncio.get_running_loop().time() + 8)
    found = await verifier.verify(subject, ["echo begun; sleep 300", "true"])
    [result] = found.results
    assert (found.verdict, result.timed_out, result.output) == ("unverified", True, "begun\n")


def test_the_folders_searched_for_agents_are_not_on_the_checks_path(world):
    world.program("true", "exit 1")
    world.play(GREEN)
    assert run(world, check="env true").code == 0


def test_a_byte_order_mark_does_not_hide_the_script_that_a_package_runs(world):
    package = '\ufeff{"scripts": {"test": "sh build.sh"}}'
    world.commit({"package.json": package, "build.sh": CHECK})
    world.play(s.edit("build.sh", "exit 0"))
    assert outcome(run(world, check="npm test")) == (5, "finished", "suspect")
