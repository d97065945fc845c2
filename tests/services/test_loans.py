import asyncio
import json
import subprocess
import uuid

import psutil
import pytest

from splashdeck.model.loans import Holder
from splashdeck.model.transcript import Notice
from tests.support.codex import OLDEST, Codex
from tests.support.commands import api
from tests.support.delegating import refusal
from tests.support.live import live
from tests.support.scripted_model import Step
from tests.support.steps import WAIT_FOR_CANCEL, say
from tests.support.tasks import GREEN, run

LENT = "open in Claude Code's own terminal interface"


@pytest.fixture
def client_process(world):
    world.configure(f"[agents.claude]\ncommand = {json.dumps(world.fake_command)}")
    world.program("claude", "exit 1")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        process.holder = Holder(process.pid, psutil.Process(process.pid).create_time())
        yield process


def store(world, lent, conversation):
    """As the program does, once a conversation has a message."""
    (folder := world.home / ".claude/projects/shop").mkdir(parents=True, exist_ok=True)
    with (folder / f"{conversation}.jsonl").open("a") as file, open(lent.env["SPLASHDECK_REPORT"], "a") as report:  # noqa: PTH123
        file.write("{}\n")
        report.write(f'"session_id":"{conversation}\n')


async def test_a_lent_session_has_one_writer_and_keeps_its_folder(world, client_process):
    world.env["CLAUDECODE"] = "1"
    world.manner({"capabilities": {"loadSession": True, "sessionCapabilities": {"additionalDirectories": {}}}})
    async with live(world, agent="claude", worktree=True, extra_folders=(str(world.home),)) as session:
        id, lend = session.id, api.LendSession(session.id, client_process.holder)
        world.play(say("One"), WAIT_FOR_CANCEL)
        await session.send()
        await session.until(world.prompts)
        await session.send("Later", if_busy="queue")
        assert "still in a turn" in await refusal(session, lend)
        await session.call(api.Cancel(id))

        lent, now = await session.call(lend), await session.session()
        assert lent.argv[-4:] == ("--resume", now.agent_session, "--add-dir", str(world.home))
        assert (lent.folder, lent.env["PORT"], now.connected) == (now.worktree.root, str(now.worktree.port), False)
        assert "CLAUDECODE" not in lent.env
        [queued] = (await session.controls()).queue.prompts
        for command in (
            *(lend, api.Connect(id), api.RunTurn(id, "Go"), api.SendPrompt(id, "Go", if_busy="queue")),
            *(api.SendQueued(id, queued.id, "interrupt"), api.ForkSession(id), api.RefreshHistory(id)),
            *(api.ArchiveSession(id), api.DeleteSession(id, (await session.call(api.PlanDeletion(id))).id)),
            api.Verify(id, ("true",)),
        ):
            assert LENT in await refusal(session, command), command
        preview = await session.call(api.PreviewRewind(id))
        assert [LENT in part.problem.message for part in (preview.files, preview.conversation)] == [True, True]

        back = await session.call(api.ReturnSession(id, lent.loan))
        assert (back.lent, back.agent_session, back.history.newer) == (None, now.agent_session, False)
        assert (await session.controls()).queue.prompts == (queued,)
        world.play(say("Two"))
        assert (await session.turn()).outcome == "completed"


async def test_a_loan_outlasts_its_daemon_and_ends_with_its_client(world, client_process):
    async with live(world, agent="claude") as session:
        lend = api.LendSession(session.id, client_process.holder)
        unused = await session.call(lend)
        assert (await session.call(api.ReturnSession(session.id, unused.loan))).agent_session is None
        lent = await session.call(lend)
        assert lent.argv[-2] == "--session-id"
        first, cleared = lent.argv[-1], str(uuid.uuid4())
        for conversation in (first, cleared):
            store(world, lent, conversation)
        world.kill_daemon()

    async with live(world, session.id) as session:
        await session.call(api.ReturnSession(session.id, unused.loan))
        assert LENT in await refusal(session, api.SendPrompt(session.id, "Go"))
        client_process.kill()
        await session.until(lambda: len(session.of(Notice)) == 2)
        now = await session.session()
        assert (now.lent, now.agent_session, now.history.former, now.history.newer) == (None, cleared, (first,), True)
        assert "Nothing was added" in session.of(Notice)[0].text
        assert f"no longer with {first}" in session.of(Notice)[1].text

        # In there, the user picks the conversation of the first session.
        other = (await session.call(api.CreateSession(str(world.repo), "claude"))).id
        lent = await session.call(api.LendSession(other, client_process.holder))
        store(world, lent, cleared)
        assert (await session.call(api.ReturnSession(other, lent.loan))).agent_session is None
    assert list((world.data.root / "loans").iterdir()) == []


async def test_what_cannot_be_lent_says_why(world, client_process):
    world.play(GREEN)
    world.configure(f"[agents.claude]\ncommand = {json.dumps(world.fake_command)}\nstate_folders = ['{world.root}']")
    async with live(world, agent="claude") as session:

        async def why(id):
            return await refusal(session, api.LendSession(id, client_process.holder))

        task = await asyncio.to_thread(run, world, "--agent", "claude")
        assert "outside the sandbox" in await why(task.json["session"])
        assert "no terminal interface" in await why((await session.call(api.CreateSession(str(world.repo)))).id)
        world.play(say("One"))
        await session.turn()
        forked = await session.call(api.ForkSession(session.id))
        assert not forked.native
        assert "does not remember" in await why(forked.session.id)
        (world.bin / "claude").unlink()
        assert "claude was not found" in await why(session.id)
        assert (await session.session()).connected


async def test_codex_is_no_freer_in_its_own_interface_or_after_a_handoff(world, client_process, model):
    codex = Codex(world, model, OLDEST)
    async with live(world, agent="codex", extra_folders=(str(world.home),)) as session:

        async def arguments():
            lent = await session.call(api.LendSession(session.id, client_process.holder))
            await session.call(api.ReturnSession(session.id, lent.loan))
            return " ".join(lent.argv[1:]).replace((await session.session()).agent_session, "ID")

        await session.turn(f"Go {model.add([Step(text='Gone.')])}")
        ours = "resume ID --config approvals_reviewer=user --sandbox {} --ask-for-approval on-request"
        assert await arguments() == f"{ours.format('workspace-write')} --add-dir {world.home}"
        await session.call(api.SetOption(session.id, "approval_policy", "untrusted"))
        assert await arguments() == ours.format("read-only")

        await session.call(api.SetOption(session.id, "mode", "read-only"))
        await session.call(api.HandOff(session.id, "codex", f"Go on {model.add([Step(text='Gone on.')])}"))
        await session.until(lambda: len(codex.sent("turn/start")) == 2)
        turn = codex.sent("turn/start")[1]
        assert (turn["sandboxPolicy"]["type"], turn["approvalPolicy"]) == ("readOnly", "untrusted")

        world.program("codex", "echo '  --no-daemon'")
        assert (await arguments()).startswith("resume --no-daemon ID")
