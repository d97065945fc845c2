import json
from pathlib import Path

import pytest

from splashdeck.model.submissions import MOST_FAULTS
from tests.support import steps as s
from tests.support.designing import GRAVE, NIT, PLAN, critique
from tests.support.world import wait_until

ALL = {"allow": "all"}


def refusal(call, method, **params):
    with pytest.raises(AssertionError) as raised:
        call(method, **params)
    return str(raised.value)


def settled(call, method, **params):
    return call("plans/get", id=call(method, **params)["id"], wait=True)


def asked(world, number):
    return "\n".join(block["text"] for block in world.prompts()[number])


def copies(world):
    return [folder.name for folder in world.data.root.glob("worktrees/*")]


def test_a_conversation_that_cannot_write_becomes_a_plan_that_its_critic_blocks_until_it_is_revised(world):
    world.configure(strict=True)
    writes = s.shell("! echo mine > colour.txt && ! touch new.txt")
    world.play(writes, s.edit("colour.txt", "mine"), s.submit(**PLAN), s.question("Which?", shade={"type": "string"}))
    with world.calling() as call:
        session = call("design/start", folder=str(world.repo))
        id = session["id"]
        assert "nothing to make a plan of" in refusal(call, "design/crystallize", session=id)
        call("sessions/prompt", id=id, text="I want it green", policy=ALL)
        question = wait_until(lambda: call("sessions/watch", id=id)["pending"])[0]
        call("sessions/answer_question", id=id, entry=question["id"], values={"shade": "moss"})
        wait_until(lambda: call("sessions/get", id=id)["outcome"])
        assert world.git("status", "--porcelain", cwd=session["folder"]) == ""
        assert "design conversation" in asked(world, 0)
        assert "No plan has been asked for" in world.entries(id, "tool")[-1]["output"]
        assert "only reads" in refusal(call, "work/verify", id=id, checks=["true"])
    world.kill_daemon()

    cycle = {**PLAN, "tasks": [{"id": "a", "prompt": "A", "depends_on": ["a"]}]}
    world.play(s.submit(**cycle), s.submit(**PLAN), s.update("usage_update", used=70, size=1000))
    world.play(writes, s.submit(**critique(NIT, GRAVE | {"task": "nope"})))
    world.play(s.submit(**critique(NIT, GRAVE)), s.update("usage_update", used=30, size=1000))
    with world.calling() as call:
        plan = settled(call, "design/crystallize", session=id, checks=["true"])
        (first,) = plan["revisions"]
        assert (plan["state"], plan["problem"], first["blueprint"]["verify"]) == ("review", None, ["true"])
        assert "makes a cycle: a -> a" in world.entries(id, "tool")[-2]["output"]
        assert [each["title"] for each in first["critique"]["concerns"]] == ["Blue is left", "Two tasks for this"]
        assert (first["enforced"]["by"], first["critique"]["enforced"]["by"]) == ("bubblewrap", "bubblewrap")
        assert plan["designing"]["tokens"] == first["spent"]["tokens"] + first["critique"]["spent"]["tokens"] >= 100
        assert all(words in asked(world, 2) for words in ("> I want it green", "moss", '"Go green"'))
        assert "has no task 'nope'" in asked(world, 3)
        needing = [(each["id"], each["attention"]["kind"]) for each in call("sessions/list") if each["attention"]]
        assert (needing, copies(world)) == ([(id, "plan")], [id])
        assert "a second one cannot" in refusal(call, "design/critique", id=plan["id"])

        text = call("design/export", id=plan["id"])
        assert json.loads(text) == PLAN | {"verify": ["true"]}
        edit = {"id": plan["id"], "revision": 1, "critique": False}
        assert "unknown field 'promt'" in refusal(call, "design/edit", text=text.replace("prompt", "promt"), **edit)
        assert call("design/edit", text="\ufeff" + text.replace("\n", "\r\n"), **edit) == plan
        edited = call("design/edit", text=text.replace("Write it down", "Sign it"), **edit)["revisions"][1]
        assert (edited["author"], edited["critique"]) == ("", None)
        assert "is 2, not 1" in refusal(call, "design/edit", text=text, **edit)

        # This drafter takes no MCP servers.
        world.play(s.say(f"Here:\n```json\n{json.dumps(PLAN | {'title': 'Greener'}, indent=1)}\n```"))
        world.play(s.submit(**critique()))
        last = settled(call, "design/revise", id=plan["id"], note="Be brief")["revisions"][-1]
        assert (last["number"], last["blueprint"]["title"], last["critique"]["concerns"]) == (3, "Greener", [])
        assert call("plans/list")[0]["revisions"] == [last]
        assert all(words in asked(world, 4) for words in ("Be brief", "Sign it", "Blue is left"))
        assert all(words in asked(world, 5) for words in ("> Be brief", "Blue is left", '"Go green"', '"Greener"'))


def test_no_failure_of_a_drafter_or_a_critic_passes_for_a_result(world):
    world.forbid_sandbox()
    with world.calling() as call:
        session = call("design/start", folder=str(world.repo))
        assert "no agent" in refusal(
            call, "design/crystallize", session=session["id"], note="Go", critic={"agent": "x"}
        )
        world.play(s.repeat(MOST_FAULTS, s.submit(title="Nothing")), s.WAIT_FOR_CANCEL)
        plan = settled(call, "design/crystallize", session=session["id"], note="Make it green")
        assert (plan["state"], plan["revisions"], len(world.prompts())) == ("interrupted", [], 1)
        assert "has no 'tasks'" in plan["problem"]["message"]
        id = plan["id"]

        def without_critique(plan):
            assert (plan["state"], plan["revisions"][-1]["critique"]) == ("review", None)
            return plan["problem"]["message"]

        world.play(s.edit("colour.txt", "mine"), s.submit(**PLAN))
        for _ in range(3):
            world.play(s.say("No concerns."))
        plan = settled(call, "design/revise", id=id)
        assert "gave no critique" in without_critique(plan)
        assert ("Make it green" in asked(world, 1), plan["revisions"][0]["enforced"]["by"]) == (True, None)
        assert Path(session["folder"], "colour.txt").read_text() != "mine"

        for steps, words in (
            ((s.submit(**critique()), s.crash(1)), "The critic failed"),
            ((s.submit(**critique()), s.say("GIVING UP: I cannot read")), "gave up"),
            ((s.ask(s.command("cat colour.txt")), s.submit(**critique())), "it was denied cat colour.txt"),
        ):
            world.play(*steps)
            assert words in without_critique(settled(call, "design/critique", id=id))

        def hanging():
            prompts = len(world.prompts())
            world.play(s.WAIT_FOR_CANCEL)
            call("design/critique", id=id)
            wait_until(lambda: len(world.prompts()) > prompts)

        hanging()
        assert "at work" in refusal(call, "design/revise", id=id, note="More")
        assert call("work/cancel", id=id)["was_running"]
        assert "stopped" in without_critique(call("plans/get", id=id))
        assert copies(world) == [session["id"]]
        hanging()
    world.kill_daemon()
    assert "daemon stopped" in without_critique(world.call("plans/get", id=id))
    assert (copies(world), world.call("sessions/get", id=session["id"])["attention"]["kind"]) == (
        [session["id"]],
        "plan",
    )


def test_an_archived_design_session_leaves_no_branch_and_comes_back_with_one(world):
    with world.calling() as call:
        session = call("design/start", folder=str(world.repo))
        call("archive/put", id=session["id"])
        assert world.git("branch") == "* main"
        call("archive/restore", id=session["id"])
    assert world.git("branch", "--show-current", cwd=session["folder"]) == session["worktree"]["branch"]


def test_a_plan_does_not_pass_on_a_drafted_check_that_proves_nothing(world):
    world.play(s.submit(title="Idle", tasks=[{"id": "a", "prompt": "Make it green", "verify": ["true"]}]))
    world.play(s.submit(**critique()))
    world.play(s.edit("colour.txt", "colour = green\n"))
    with world.calling() as call:
        session = call("design/start", folder=str(world.repo))
        id = settled(call, "design/crystallize", session=session["id"], note="Green")["id"]
    done = world.cli("plans", "approve", id, "--revision", "1", "--apply", "--json")
    assert (done.code, done.json["verdict"]) == (5, "unverified"), done.err
    assert "An agent wrote all these checks" in done.err
    assert [(node["state"], node["verdict"]) for node in done.json["nodes"]] == [("done", "unverified")]
    later = world.cli("verify", id, "--verify", "true", "--json").json
    assert (later["verdict"], world.call("plans/get", id=id)["successor"]) == ("passed", later["task"])
    assert world.call("work/apply", id=later["task"])["state"] == "applied"
    wait_until(lambda: world.call("sessions/get", id=session["id"])["archived"])
