import asyncio
import hashlib
import os
import re
import signal

import pytest

from splashdeck.api.events import TerminalOutput
from splashdeck.model.problems import DeckError
from splashdeck.model.terminals import TerminalSize
from splashdeck.services.terminals.scrollback import KEPT_CHARS, Scrollback
from splashdeck.services.terminals.viewer import WINDOW_CHARS, Viewer
from splashdeck.system import instance
from tests.support.commands import api
from tests.support.live import live
from tests.support.world import is_alive, wait_until

SIZE = TerminalSize(100, 30)


class Seat:
    """A client at a terminal. It reports what it has drawn only while it waits for something."""

    def __init__(self, session, id):
        self.session, self.call, self.id = session, session.call, id

    @property
    def outputs(self):
        return [each for each in self.session.events if isinstance(each, TerminalOutput) and each.terminal == self.id]

    @property
    def text(self):
        return "".join(output.text for output in self.outputs)

    async def type(self, text):
        await self.call(api.WriteTerminal(self.id, text))

    async def sees(self, pattern):
        async with asyncio.timeout(60):
            while not (found := re.search(pattern, self.text[-20_000:])):
                await self.call(api.ReportDrawn(self.id, self.outputs[-1].end))
                await asyncio.sleep(0.01)
        return found

    async def shows(self, **fields):
        async with asyncio.timeout(60):
            while True:
                [terminal] = [each for each in await self.call(api.ListTerminals()) if each.id == self.id]
                if all(getattr(terminal, name) == value for name, value in fields.items()):
                    return
                await asyncio.sleep(0.02)


async def sit(session, id=None):
    id = id or (await session.call(api.OpenTerminal(session.id, SIZE))).id
    await session.call(api.AttachTerminal(id, SIZE))
    await (seat := Seat(session, id)).sees(r"ready> ")
    return seat


@pytest.fixture(autouse=True)
def bash(world):
    world.env["SPLASHDECK_SHELL"] = "bash"
    (world.home / ".bashrc").write_text("PS1='ready> '\n(sleep 600 &)\n")


async def test_a_terminal_is_a_real_one_and_closing_it_ends_all_that_it_started(world):
    async with live(world, worktree=True) as session:
        seat, tree = await sit(session), await session.session()
        await seat.type('echo "$PWD $TERM $(stty size </dev/tty) $SPLASHDECK_PORT."\r')
        await seat.sees(re.escape(f"{tree.folder} xterm-256color 30 100 {tree.worktree.port}."))
        await seat.call(api.ResizeTerminal(seat.id, TerminalSize(61, 17)))
        await seat.type(r"stty size; printf '\342\202'; sleep 0.1; printf '\254\377.'" + "\r")
        await seat.sees("17 61\r\n€\ufffd\\.")

        await seat.shows(title="bash")  # the sleep above may still be the title
        await seat.type("true | sleep 300\r")
        await seat.shows(title="sleep")
        await seat.type("\x1a")
        await seat.sees("Stopped")
        await seat.shows(title="bash")
        await seat.type("(trap '' HUP TERM; setsid tail -f /dev/null & echo orphan=$!)\r")
        orphan = int((await seat.sees(r"orphan=(\d+)"))[1])
        assert "sleep" in await seat.call(api.CloseTerminal(seat.id))
        assert is_alive(orphan)
        assert await seat.call(api.CloseTerminal(seat.id, force=True)) == ()
        assert not is_alive(orphan)
        assert "stty size" in (world.home / ".bash_history").read_text()

        failing, leaving = await sit(session), await sit(session)
        await failing.type("exit 3\r")
        await leaving.type("\x04")
        await failing.shows(exit_code=3)
        await session.until(lambda: len([e for e in session.events if hasattr(e, "terminals")][-1].terminals) == 1)
        with pytest.raises(DeckError, match="has been closed"):
            await leaving.type("x")
    assert not any(b"stty size" in file.read_bytes() for file in world.data.root.iterdir() if file.is_file())


async def test_floods_either_way_are_bounded_and_ctrl_c_gets_through(world):
    async with live(world) as session, live(world, session.id) as other:
        seat = await sit(session)
        stalled = await sit(other, seat.id)
        await seat.type("seq 200000\r")
        await seat.sees(r"\n200000\r")
        await seat.type("yes\r")
        await seat.sees(r"(y\r\n){1000}")
        await seat.type("\x03")
        await seat.type("echo $((6 * 7))nd\r")
        await seat.sees("42nd")
        assert len(stalled.text) < 2 * WINDOW_CHARS
        await stalled.sees("42nd")
        assert ([output.reset for output in stalled.outputs].count(True), len(stalled.text) < 2 * KEPT_CHARS) == (
            2,
            True,
        )

        paste = "é" * 500_000
        await seat.type("stty raw -echo; echo $((1 + 1))go; head -c 1000000 | md5sum; stty sane\r")
        await seat.sees("2go")
        await seat.type(paste)
        await seat.sees(hashlib.md5(paste.encode()).hexdigest() + r"[^>]*ready> ")
        await seat.type("sleep 300\r")
        await seat.shows(title="sleep")
        await seat.type("touch pasted\r" * 200_000)
        with pytest.raises(DeckError, match="at most 4 MiB"):
            await seat.type("x" * 3_000_000)
        await seat.type("\x03")
        await seat.shows(title="bash")
        await seat.type("echo $((2 + 1))rd\r")
        await seat.sees("3rd")
        assert not (world.repo / "pasted").exists()


async def test_a_program_keeps_the_daemon_but_a_prompt_does_not_and_nothing_survives_a_kill(world):
    world.configure("[daemon]\nidle_seconds = 0.5")
    async with live(world) as session:
        seat = await sit(session)
        await seat.type("sleep 300 & echo pids=$$,$!.\r")
        shell, job = map(int, (await seat.sees(r"pids=(\d+),(\d+)\.")).groups())
    await asyncio.sleep(1.2)
    assert is_alive(job)
    os.kill(job, signal.SIGKILL)
    wait_until(lambda: not instance.is_claimed(world.data) and not is_alive(shell))

    async with live(world) as session:
        seat = await sit(session)
        await seat.type("trap '' HUP; setsid sh -c 'echo pid=$$.; exec sleep 300'\r")
        orphan = int((await seat.sees(r"pid=(\d+)\."))[1])
        world.kill_daemon()
        wait_until(lambda: not is_alive(orphan))


async def test_a_shell_that_cannot_start_is_named(world):
    shell = world.env["SPLASHDECK_SHELL"] = str(world.bin / "odd")
    async with live(world) as session:
        with pytest.raises(DeckError, match=f"There is no shell `{shell}`"):
            await session.call(api.OpenTerminal(session.id, SIZE))
        world.program("odd", "#!/no/such/interpreter\n")
        with pytest.raises(DeckError, match=f"Cannot start {shell}"):
            await session.call(api.OpenTerminal(session.id, SIZE))
        assert await session.call(api.ListTerminals()) == ()


@pytest.mark.parametrize("filler", ["a line\r\n", "\x1b[38;2;1;2;3mx"])
def test_scrollback_is_cut_between_codes_and_remembers_the_modes_that_it_dropped(filler):
    scrollback = Scrollback()
    scrollback.add("\x1b[?7l\x1bc\x1b[?2004h\x1b[?1049;1h\x1b=\x1b[?2004l")
    for _ in range(100):
        scrollback.add(filler * 1001)
    assert (scrollback.read(scrollback.start, len(filler)), scrollback.is_full_screen) == (filler, True)
    assert scrollback.entry(0) == (scrollback.start, "\x1b[?1049h\x1b[?1h\x1b[?66h\x1b[?2004l")
    assert scrollback.end - scrollback.start < 1.3 * KEPT_CHARS
    scrollback.add("\x1b[?1049l")
    assert not scrollback.is_full_screen


def test_one_client_answers_a_query_and_none_answers_an_old_one():
    scrollback, first, second = Scrollback(), [], []
    scrollback.add("old")
    viewers = [Viewer("t", scrollback, first.append, SIZE, None), Viewer("t", scrollback, second.append, SIZE, 1)]
    scrollback.add("new")
    for viewer in viewers:
        viewer.feed()
    assert [(each.text, each.reset, each.answer) for each in first + second] == [
        ("", True, False),
        ("old", False, False),
        ("new", False, True),
        ("ldnew", False, False),
    ]


def test_a_client_that_is_far_behind_can_skip_to_the_last_lines():
    scrollback, outputs = Scrollback(), []
    viewer = Viewer("t", scrollback, outputs.append, SIZE, None)
    scrollback.add("a line\r\n" * 20_000 + "\x1b[?25l" + "a line\r\n" * 20_000)
    viewer.feed()
    viewer.skip_backlog()
    viewer.drew(outputs[-1].end)
    outputs.clear()
    assert viewer.feed()
    assert [(each.reset, each.text[:8]) for each in outputs] == [(True, "\x1b[?25l"), (False, "a line\r\n")]
    assert outputs[-1].end == scrollback.end
