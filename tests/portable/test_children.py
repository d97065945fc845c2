"""Programs under the supervisor, on whichever platform this is."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.system.executables import SHELL, which
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from tests.support.world import is_alive, wait_until

PYTHON = (sys.executable, "-I", "-S", "-c")
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
AWKWARD = ["", "two words", 'say "hi"', "a&b|c>d", "%PATH%", "$HOME", "*", "{a,b}", "it's", "x\\\\y\\", "é✓", "1\n2"]
# The middle one leaves at once. The sleeper leads a session of its own, or on Windows tries to leave the job.
ORPHAN = """
import subprocess, sys
def start(**options):
    nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen([sys.executable, "-I", "-S", "-c", "import time; time.sleep(300)"], **nowhere, **options)
try:
    print(start(**{"creationflags": 0x1000008} if sys.platform == "win32" else {"start_new_session": True}).pid)
except PermissionError:
    print(start().pid)
"""
PARENT = (
    "import subprocess, sys; subprocess.run([sys.executable, '-I', '-S', '-c', sys.argv[1]], stdout=1); "
    "sys.exit(len(sys.stdin.buffer.readline()))"
)
OWNER = """
import asyncio, os, pathlib, sys
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
if sys.argv[1] == "searching":
    from splashdeck.system import kept
    kept.ADOPTS = False
async def own():
    child = await Supervisor(Ledger(pathlib.Path.cwd())).spawn(sys.argv[2:], pathlib.Path.cwd(), os.environ)
    print(os.getpid(), int(await anext(child.stdout())), *(each.pid for each in child.family()), flush=True)
    await child.wait()
asyncio.run(own())
"""


@pytest.fixture(params=["native", "searching"] if sys.platform == "linux" else ["native"])
def holding(request, monkeypatch):
    """Linux can also do without its subreaper, as macOS has to."""
    if request.param == "searching":
        monkeypatch.setattr("splashdeck.system.kept.ADOPTS", False)
    return request.param


@pytest.fixture
def supervisor(tmp_path):
    return Supervisor(Ledger(tmp_path))


async def test_a_program_gets_its_arguments_folder_and_variables_and_gives_its_code(supervisor, world):
    script = f"{ECHO}; import os; print(json.dumps([os.getcwd(), os.environ['WORD']])); sys.exit(3)"
    done = await supervisor.run((*PYTHON, script, *AWKWARD), world.repo, world.env | {"WORD": "é = ✓"})
    assert (done.code, *map(json.loads, done.output.splitlines())) == (3, AWKWARD, [str(world.repo), "é = ✓"])


async def test_a_command_runs_in_a_posix_shell_with_its_words_intact(supervisor, world):
    done = await supervisor.run((SHELL, "-c", "printf '%s\\0' \"$@\"; exit 4", "sh", *AWKWARD), world.repo, world.env)
    assert (done.code, done.output.split("\0")[:-1]) == (4, AWKWARD)


async def test_much_input_and_output_arrive_whole(supervisor, world):
    script = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read(3_072_000)); sys.stderr.write('aside')"
    child, data = await supervisor.spawn((*PYTHON, script), world.repo, world.env), bytes(range(256)) * 12_000
    child.write(data)
    heard = [b"".join([chunk async for chunk in stream]) for stream in (child.stdout(), child.stderr())]
    assert (heard == [data, b"aside"], await child.wait()) == (True, 0)
    await child.end()
    await child.release()


async def test_a_missing_program_or_folder_is_named(supervisor, world):
    for argv, folder in (((str(world.bin / "absent"),), world.repo), ((*PYTHON, ""), world.repo / "absent")):
        with pytest.raises(DeckError, match=r"Cannot start .*absent"):
            await supervisor.run(argv, folder, world.env)


async def test_an_orphan_ends_with_its_program(supervisor, world, holding):
    child = await supervisor.spawn((*PYTHON, PARENT, ORPHAN), world.repo, world.env)
    orphan = int(await anext(child.stdout()))
    assert is_alive(orphan)
    child.write(b"four\n")
    assert (await child.wait(), is_alive(orphan)) == (5, False)
    await child.end()
    await child.release()


async def test_a_program_that_runs_out_of_time_is_ended(supervisor, world):
    argv, now = (*PYTHON, "import time; time.sleep(300)"), asyncio.get_running_loop().time()
    done = await supervisor.run(argv, world.repo, world.env, until=now)
    assert (done.timed_out, done.code < 0) == (True, True)


def test_nothing_outlives_an_owner_that_is_killed(world, holding):
    stubborn = PARENT.replace("sys.exit(", "import time; time.sleep(300); (")
    command = [sys.executable, "-c", OWNER, holding, *PYTHON, stubborn, ORPHAN]
    with subprocess.Popen(command, cwd=world.fake, env=world.env, stdout=subprocess.PIPE) as starter:
        owner, *family = map(int, starter.stdout.readline().split())
        assert is_alive(family[0])
        os.kill(owner, 9)
    wait_until(lambda: not any(map(is_alive, family)))


def test_a_program_in_the_present_folder_is_not_found(world, monkeypatch):
    for name in ("tool", "tool.cmd", "tool.exe"):
        world.program(name, "", world.repo)
    monkeypatch.chdir(world.repo)
    assert which("tool", str(world.bin)) is None
    assert Path(which("tool", str(world.repo))).parent == world.repo


if sys.platform == "win32":
    from tests.support.npm_shims import write_shim

    async def test_a_batch_file_gets_its_arguments_as_text_or_is_refused(supervisor, world):
        (folder := world.bin / "a (b) & c").mkdir()
        (folder / "echo.py").write_text(ECHO)
        (script := folder / "tool.cmd").write_text(f'@"{sys.executable}" -I -S "%~dp0echo.py" %*\n')
        safe = ["", "two words", "a&echo>made", "x|y", "<", "(a)", "^", "a=b,c;d", "end\\", "a b\\", "--plain"]
        done = await supervisor.run((str(script), *safe), world.repo, world.env)
        assert (json.loads(done.output), (world.repo / "made").exists()) == (safe, False)
        for word in ('"&echo>made', "%PATH%", "a\necho>made"):
            with pytest.raises(DeckError, match=r"cmd\.exe cannot be given"):
                await supervisor.run((str(script), word), world.repo, world.env)

    async def test_a_launcher_of_npms_takes_any_argument_and_never_the_repositorys_node(supervisor, world):
        (script := world.bin / "cli.js").write_text(
            "#!/usr/bin/env node\nrequire('fs').writeFileSync('heard', JSON.stringify(process.argv.slice(2)))"
        )
        write_shim(script, world.bin / "tool")
        (world.repo / "node.cmd").write_text("@exit 7")
        env = world.env | {"Path": f".;{Path(which('node')).parent}"}
        done = await supervisor.run((which("tool", str(world.bin)), *AWKWARD), world.repo, env)
        assert (done.code, json.loads((world.repo / "heard").read_bytes())) == (0, AWKWARD)
