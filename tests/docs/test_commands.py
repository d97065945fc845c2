"""The manual's commands work. CONTRIBUTING.md, under "Writing docs", has the conventions."""

import contextlib
import functools

import pytest

from tests.support.manual.commands import SHELLS, commands_in, fault_in, meant_by
from tests.support.manual.desk import Desk
from tests.support.manual.pages import manual, parse

WAY_OUT = """Mend the page or the product. If the command is meant to fail, end its line with `# exits with N`.
If it needs something that a reader would have, add that to tests/support/manual/desk.py.
If it cannot run on a test machine, put `<!-- not run: THE REASON -->` on the line above its block."""


def runnable(page):
    blocks = (block for block in page.blocks if block.language == "sh" and not block.not_run)
    return [command for block in blocks for command in commands_in(block)]


def follow(page, world, request):
    """Gives the first command that does not do as the page says."""
    desk = Desk(world, page, request.getfixturevalue)
    for command in runnable(page):
        code, shown = desk.type(command)
        if code != command.code:
            return f"{page.name}:{command.line}: {command.text}\nexits with {code}:\n{shown[-3000:]}\n{WAY_OUT}"
    return None


def unparsed(page):
    parse_line = functools.cache(lambda *words, whole: fault_in(list(words), whole=whole))
    loose = list(page.code)
    for block in page.blocks:
        if block.language in SHELLS:
            for command in commands_in(block):
                if command.code != 2 and (fault := parse_line(*command.arguments, whole=True)):
                    yield f"{page.name}:{command.line}: {command.text}: {fault}"
        elif block.language == "text":
            lines = enumerate((line.removeprefix("$ ") for line in block.text.split("\n")), block.line)
            loose += [(number, line) for number, line in lines if line.startswith("splashdeck ")]
    for number, code in loose:
        if fault := next(filter(None, (parse_line(*words, whole=False) for words in meant_by(code))), None):
            yield f"{page.name}:{number}: {code}: {fault}"


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.mark.parametrize("page", list(filter(runnable, manual())), ids=lambda page: page.name)
def test_a_pages_commands_work_from_top_to_bottom(page, world, request):
    if fault := follow(page, world, request):
        pytest.fail(fault, pytrace=False)


def test_every_command_that_is_named_exists_with_those_flags():
    if faults := [fault for page in manual() for fault in unparsed(page)]:
        pytest.fail("\n".join([*faults, "Mend these. In prose, a word in capitals stands for any value."]), False)


def test_a_command_that_parses_and_does_not_work_is_caught(world, request):
    page = parse("new.md", "```sh\nsplashdeck diff 0 # exits with 2\nsplashdeck exec \\\n  Hi --agent nobody\n```")
    assert follow(page, world, request).startswith("new.md:3: splashdeck exec    Hi --agent nobody\nexits with 2")


@pytest.mark.parametrize(
    "text",
    [
        "Run `splashdeck aply TASK`.",
        "Run `apply TASK --force`.",
        "Run `sessions lsit`.",
        "Run `splashdeck --host box stop`.",
        "| A |\n|---|\n| `splashdeck diff ID --scope turn\\|all` |",
        "```text\nsplashdeck sessions list [--every]\n```",
        "<!-- not run: it needs a second machine -->\n```sh\nA=1 splashdeck serve --port eighty\n```",
        "```sh\ngit diff | splashdeck apply\n```",
    ],
)
def test_a_wrong_command_is_caught_wherever_it_stands(text):
    assert len(list(unparsed(parse("new.md", text)))) == 1
