"""The real Codex over its own protocol, at both ends of the tested range. Only the model is scripted."""

import json
import sys
import time
from pathlib import Path

import psutil
import pytest

from splashdeck.model.accounts import identity_of
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message, Notice, Permission, ToolCall, Unknown
from splashdeck.model.transcript import Plan as PlanEntry
from tests.support.codex import EMAIL, NEWEST, OLDEST, Codex, simulate_plan
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import Call, Edit, Plan, Shell, Step
from tests.support.steps import PNG
from tests.support.world import SUPPORT, is_alive

RED, GREEN = "colour = red", "colour = green"
WORDS = ("heliotrope", "marzipan", "obsidian", "quince")


@pytest.fixture
def codex(request, world, model):
    codex = Codex(world, model, getattr(request, "param", NEWEST))
    yield codex
    codex.validate()


both_versions = pytest.mark.parametrize(
    "codex", [pytest.param(OLDEST, marks=pytest.mark.thorough), NEWEST], indirect=True
)


def asked_of(model):
    """The latest request for a turn."""
    return next(request.body for request in reversed(model.requests) if request.path.endswith("/responses"))


def notices(session):
    return [notice.text for notice in session.of(Notice) if "use_legacy_landlock" not in notice.text]


async def decide(session, kind):
    [request] = await session.pending()
    if kind == "cancel":
        await session.call(api.Cancel(session.id))
    else:
        [choice] = [choice for choice in request.choices if choice.kind == kind]
        await session.call(api.Answer(session.id, request.id, choice.id))
    await session.until(lambda: session.entries[request.id].state != "pending")
    return request.tool


@both_versions
async def test_each_of_the_four_decisions_reaches_codex_for_edits_and_for_commands(world, model, codex):
    world.configure('[codex]\nsandbox = "read-only"')
    codex.configure(
        top='approvals_reviewer = "auto_review"\napproval_policy = "never"\ndeveloper_instructions = "Rhyme."'
    )
    colour, log = world.repo / "colour.txt", world.repo / "log"
    world.commit({"size.txt": "small\n"})
    changes = [("red", "grey"), ("red", "green"), ("green", "blue"), ("blue", "teal")]
    edits = [Edit(str(colour), f"colour = {old}", f"colour = {new}") for old, new in changes]
    commands = [Shell(f"echo {word} >> log", escalate=True) for word in ("no", "once", "again", "again")]
    steps = [Step(think="Let me look.", call=Plan([("Recolour", "in_progress")]))]
    steps += [*(Step(call=call) for call in (*edits, *commands)), Step(text="All of that is done.")]
    async with live(world, agent="codex") as session:
        await session.send(model.add(steps))
        asked = [await decide(session, kind) for kind in ("reject_once", "allow_once", "allow_always") * 2]
        [end] = await session.turns_ended(1)
        assert (end.outcome, colour.read_text(), log.read_text()) == (
            "completed",
            "colour = teal\n",
            "once\nagain\nagain\n",
        )
        assert (asked[1].title, asked[1].diffs[0].patch) == ("Edit colour.txt", f"@@ -1 +1 @@\n-{RED}\n+{GREEN}\n")
        assert (asked[4].kind, asked[4].command) == ("execute", "echo once >> log")
        assert [call.status for call in session.of(ToolCall)] == ["cancelled", *["completed"] * 3] * 2
        said = [(message.role, message.text) for message in session.of(Message)[1:]]
        assert said == [("thought", "Let me look."), ("agent", "All of that is done.")]
        assert [(item.text, item.status) for item in session.of(PlanEntry)[0].items] == [("Recolour", "in_progress")]
        assert "Rhyme." in json.dumps(asked_of(model))
        usage = (await session.controls()).usage
        assert (usage.context_used, usage.turn_tokens, usage.context_size > 0) == (1234, 1234 * len(steps), True)

        for call in (Edit(str(world.repo / "size.txt"), "small", "large"), Shell("touch made", escalate=True)):
            await session.send(model.add([Step(call=call), Step(text="Never said.")]))
            await decide(session, "cancel")
        assert [end.outcome for end in await session.turns_ended(3)] == ["completed", "cancelled", "cancelled"]
        assert world.git("status", "--short") == " M colour.txt\n?? log"
        assert codex.decisions() == [*["decline", "accept", "acceptForSession"] * 2, "cancel", "cancel"]
        assert (notices(session), session.of(Unknown), (await session.session()).connected) == ([], [], True)


async def options_of(session):
    return {option.id: option for option in (await session.controls()).options}


async def rewind(session):
    plan = await session.call(api.PreviewRewind(session.id))
    await session.call(api.ApplyRewind(session.id, plan.point.entry, conversation=plan.conversation.id))


async def remembered(session, model, word):
    """Of `WORDS`, those that the model is sent with this one."""
    assert (await session.turn(f"Note {word}. {model.add([Step(text='Noted.')])}")).outcome == "completed"
    sent = json.dumps(asked_of(model))
    assert "This is a record of it" not in sent
    return [word for word in WORDS if word in sent]


@both_versions
async def test_a_turn_is_steered_and_stopped_and_the_session_outlives_a_crash(world, model, codex):
    waiting = Shell("sleep 1; until [ -e go ]; do echo waiting; sleep 0.3; done; exit 3", escalate=True)
    async with live(world, agent="codex") as session:
        files = {"shot.png": PNG, "notes.txt": b"Remember the word heliotrope."}
        ids = tuple([(await session.call(api.AddAttachment(session.id, *file))).id for file in files.items()])
        script = model.add([Step(call=waiting), Step(text="Tabs.")])
        await session.send(f"See @colour.txt {script}", attachments=ids, policy=Policy("all"))
        await session.until(lambda: any("waiting" in call.output for call in session.of(ToolCall)))
        assert await session.send("Use tabs, please", if_busy="steer")
        (world.repo / "go").touch()
        [end] = await session.turns_ended(1)
        # The newest Codex stops waiting for a command when it is steered.
        assert (end.outcome, await session.until(lambda: session.of(ToolCall)[0].exit_code)) == ("completed", 3)
        assert [(m.text, m.origin) for m in session.of(Message)[1:]] == [
            ("Use tabs, please", "steer"),
            ("Tabs.", "turn"),
        ]
        for part in ("Use tabs, please", "heliotrope", "input_image", f"{world.repo}/colour.txt"):
            assert part in json.dumps(asked_of(model))

        def running(name):
            return [p for p in psutil.Process(session.client.server.pid).children(recursive=True) if p.name() == name]

        await session.send(
            model.add([Step(call=Shell("touch started; sleep 171", escalate=True))]), policy=Policy("all")
        )
        await session.until(lambda: (world.repo / "started").exists() and session.of(ToolCall)[1:])
        [sleeper] = await session.until(lambda: running("sleep"))
        await session.call(api.Cancel(session.id))
        await session.until(lambda: not is_alive(sleeper.pid))
        assert ((await session.turns_ended(2))[1].outcome, session.of(ToolCall)[1].status) == ("cancelled", "cancelled")
        assert ((await session.session()).connected, notices(session)) == (True, [])

        options = await options_of(session)
        other = next(value.id for value in options["model"].values if value.id != options["model"].current)
        picks = {"model": other, "reasoning_effort": "high", "mode": "read-only", "approval_policy": "untrusted"}
        for pick in picks.items():
            await session.call(api.SetOption(session.id, *pick))
        with pytest.raises(DeckError, match="has no sandbox 'danger-full-access'"):
            await session.call(api.SetOption(session.id, "mode", "danger-full-access"))
        await session.send(model.add([Step(text="A long answer. " * 40, delay=0.2)]))
        await session.until(lambda: "A long" in session.of(Message)[-1].text)
        running("codex")[-1].kill()
        assert (await session.turns_ended(3))[2].outcome == "failed"

        assert await remembered(session, model, "quince") == ["heliotrope", "quince"]
        assert (asked_of(model)["model"], asked_of(model)["reasoning"]["effort"]) == (other, "high")
        assert (await session.controls()).usage.turn_tokens == 1234
        assert [each["sandbox"] for each in codex.sent("thread/start", "thread/resume")] == [
            "workspace-write",
            "read-only",
        ]
        last = codex.sent("turn/start")[-1]
        assert (last["sandboxPolicy"]["type"], last["approvalPolicy"]) == ("readOnly", "untrusted")

        failure = await session.turn(model.add([Step(status=400)]))
        assert (failure.outcome, "scripted" in failure.problem.detail) == ("failed", True)
        assert (await session.turn("/compact")).outcome == "completed"
        assert session.of(ToolCall)[-1].title == "Compact the conversation"
        assert (await session.turn(f"/review {model.add([Step(text='Nothing is amiss.')])}")).outcome == "completed"
        assert [m.text for m in session.of(Message) if "amiss" in m.text] == ["Nothing is amiss."]


@both_versions
async def test_a_thread_is_forked_rewound_listed_replayed_and_deleted(world, model, codex):
    async with live(world, agent="codex") as parent:
        await remembered(parent, model, "heliotrope")
        forked = await parent.call(api.ForkSession(parent.id, worktree=True))
        assert await remembered(parent, model, "marzipan") == ["heliotrope", "marzipan"]
        thread = (await parent.session()).agent_session
        await parent.call(api.Disconnect(parent.id))
        assert (await parent.call(api.RefreshHistory(parent.id))).standing == "same"

    async with live(world, forked.session.id) as fork:
        script = model.add([Step(call=Shell("pwd > made.txt", escalate=True)), Step(text="Done.")])
        await fork.turn(f"Note obsidian. {script}", policy=Policy("all"))
        assert Path(forked.session.folder, "made.txt").read_text() == f"{forked.session.folder}\n"
        await rewind(fork)
        assert await remembered(fork, model, "quince") == ["heliotrope", "quince"]
        opened = codex.sent("thread/start", "thread/resume", "thread/fork")
        assert {(each["sandbox"], each["approvalPolicy"]) for each in opened} == {("workspace-write", "on-request")}

        listed = {row.listed.id: row for row in (await fork.call(api.ListHistory("codex"))).rows}
        assert (listed[thread].listed.folder, listed[thread].listed.title[:16]) == (str(world.repo), "Note heliotrope.")
        if codex.version == NEWEST:  # its forks are no copies
            with pytest.raises(DeckError, match="as long as a fork of it is left"):
                await fork.call(api.DeleteHistory(parent.id, thread))
        await fork.call(api.DeleteHistory(fork.id, (await fork.session()).agent_session))
        await fork.call(api.DeleteHistory(parent.id, thread))
        assert list((world.home / ".codex").rglob("rollout-*.jsonl")) == []


@both_versions
async def test_a_plan_is_read_without_a_turn_and_its_limit_gives_the_reset(world, model, codex):
    simulate_plan(world, model, resets=(resets := int(time.time()) + 7000))
    async with live(world, agent="codex") as session:
        [report] = await session.call(api.ListAgents(probe=True, only=("codex",)))
        facts = (report.version, report.signed_in, report.billing, report.plan, report.caution)
        assert facts == (codex.version, True, "subscription", "ChatGPT Plus", "")
        assert codex.sent("thread/start") == []

        await session.call(api.Connect(session.id))
        await session.until(lambda: any("5-hour limit" in str(event) for event in session.events))
        headers = {"x-codex-primary-used-percent": "55", "x-codex-primary-window-minutes": "300"}
        assert (await session.turn(model.add([Step(text="Fine.", headers=headers)]))).outcome == "completed"
        limits = (await session.controls()).usage.limits
        assert [(limit.label, limit.used) for limit in limits] == [("5-hour limit", 0.55), ("Weekly limit", 0.07)]

        simulate_plan(world, model, used=100, resets=resets)
        end = await session.turn(model.add([Step(status=429, error={"type": "usage_limit_reached"})]))
        assert end.problem.message == "Codex has reached its usage limit."
        assert (await session.session()).limit.resets.timestamp() == resets
        assert EMAIL not in str(await session.call(api.WatchLog(session.id)))

    simulate_plan(world, model, plan="pro", used=80, credits=True)
    account = await codex.account()
    assert (account.plan, account.limits[0].used, account.spends_credits) == ("ChatGPT Pro", 0.8, True)
    assert account.identity == identity_of(EMAIL, "")

    (world.home / ".codex/auth.json").unlink()
    result = world.cli("exec", "Hello", "--agent", "codex")
    assert (result.code, "Run: codex login" in result.err) == (3, True)


async def test_its_questions_and_those_of_an_mcp_server_are_put_to_the_user(world, model, codex):
    server = json.dumps(["-I", "-S", str(SUPPORT / "mcp_server.py")])
    codex.configure(tables=f'[mcp_servers.shop]\ncommand = "{sys.executable}"\nargs = {server}\nrequired = true')
    order = Call("exec", 'text(await tools.mcp__shop__order({"item": "paint"}));', "functions")
    options = [{"label": "Teal", "description": "Calm"}, {"label": "Ochre", "description": "Warm"}]
    asked = {"questions": [{"id": "colour", "header": "Colour", "question": "Which colour?", "options": options}]}
    async with live(world, agent="codex") as session:
        await session.send(model.add([Step(call=order), Step(text="Ordered.")]))
        call = await decide(session, "allow_once")
        assert (call.title.partition("\n")[0], json.loads(call.input)) == ("shop: order", {"item": "paint"})
        [form] = await session.pending()
        await session.call(api.AnswerQuestion(session.id, form.id, {"count": 3}))
        await session.turns_ended(1)
        assert (form.text, [call.output for call in session.of(ToolCall)]) == ("shop: How many?", ["3 of paint"])

        await session.call(api.SetOption(session.id, "collaboration_mode", "plan"))
        plan = "Here it is.\n<proposed_plan>\nPaint it.\n</proposed_plan>"
        await session.send(model.add([Step(call=Call("request_user_input", asked, "functions")), Step(text=plan)]))
        [question] = await session.pending()
        colour, other = question.fields
        await session.call(api.AnswerQuestion(session.id, question.id, {colour.id: "1", other.id: "Not too dark"}))
        await session.turns_ended(2)
        assert json.loads(asked_of(model)["input"][-1]["output"]) == {
            "answers": {"colour": {"answers": ["Ochre", "Not too dark"]}}
        }
        assert sorted(message.text.strip() for message in session.of(Message)[-2:]) == ["Here it is.", "Paint it."]


async def test_its_sandbox_lets_no_more_through_than_a_turn_is_granted(world, model, codex):
    colour = world.repo / "colour.txt"

    def recolour(new):
        steps = [Step(call=Shell(f"touch {new}")), Step(call=Edit("colour.txt", colour.read_text(), f"colour = {new}"))]
        return model.add([*steps, Step(text="Done.")])

    def changes():
        return colour.read_text().split()[-1], world.git("ls-files", "--others").split()

    async with live(world, agent="codex") as session:
        await session.turn(recolour("green"))
        assert (changes(), session.of(Permission)) == (("green", ["green"]), [])

        await session.call(api.AskForReview(session.id, None, recolour("grey")))
        await decide(session, "reject_once")
        await session.turns_ended(2)
        denied = world.cli("exec", recolour("grey"), "--resume", session.id, "--allow", "none")
        assert (denied.code, changes()) == (3, ("green", ["green"]))
        assert world.cli("exec", recolour("blue"), "--resume", session.id, "--allow", "edit").code == 0
        assert (changes(), (await options_of(session))["mode"].current) == (("blue", ["green"]), "workspace-write")

    steps = [Step(call=Edit("colour.txt", RED, GREEN)), Step(call=Shell(f"touch {world.repo}/stray made"))]
    check = "grep green colour.txt && test -e made"
    task = world.cli("run", model.add([*steps, Step(text="Done.")]), "--agent", "codex", "--verify", check, "--json")
    assert (task.code, task.json["verdict"], (world.repo / "stray").exists()) == (0, "passed", False), task.err
    assert codex.sent("turn/start")[-1]["sandboxPolicy"]["type"] == "externalSandbox"


@pytest.mark.thorough
async def test_a_session_that_the_adapter_began_goes_on_with_its_choices_and_cursors(world, model, codex):
    world.configure('[agents.codex]\ncommand = ["codex-acp"]')
    async with live(world, agent="codex") as session:
        for pick in (("reasoning_effort", "high"), ("mode", "agent-full-access")):
            await session.call(api.SetOption(session.id, *pick))
        for word in WORDS[:2]:
            await remembered(session, model, word)
        await session.call(api.Disconnect(session.id))
        assert codex.frames() == []

        world.configure()
        await rewind(session)
        assert await remembered(session, model, "quince") == ["heliotrope", "quince"]
        assert (await session.controls()).chosen == {"reasoning_effort": "high"}
        assert asked_of(model)["reasoning"]["effort"] == "high"
        assert "Codex has no sandbox 'agent-full-access'." in notices(session)[-1]
        assert codex.sent("turn/start")[0]["sandboxPolicy"]["type"] == "readOnly"
