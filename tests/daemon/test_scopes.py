import asyncio
import urllib.error
import urllib.request
from types import SimpleNamespace

import pytest

from splashdeck import __version__
from splashdeck.api.commands import all_commands
from splashdeck.api.commands import delegations as api
from splashdeck.api.commands.board import GetOverview
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.daemon import Hello
from splashdeck.api.commands.landing import Apply
from splashdeck.api.commands.projects import AddProject
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, GetTask, ListTasks
from splashdeck.daemon.scopes import admitted
from splashdeck.model.delegations import Delegation
from splashdeck.model.problems import DeckError
from splashdeck.model.tasks import AskedLimits
from splashdeck.services.workers.tokens import Holder
from splashdeck.system.worker_access import WORKER_VARIABLE
from tests.support import steps as s
from tests.support.delegating import access_of, as_host, as_worker, ended, refusal, review, started, work
from tests.support.tasks import GREEN, run
from tests.support.workers import eligible
from tests.support.world import SPLASHDECK, wait_until

FOR_A_WORKER = {
    *("hello", "daemon/heartbeat", "sessions/get", "work/changes", "work/cancel"),
    *(f"tasks/{verb}" for verb in ("get", "list", "overview", "explain")),
    *(f"delegations/{verb}" for verb in ("create", "review", "get", "list", "follow_up", "cancel")),
}


@pytest.mark.parametrize(("worker", "more"), [(Holder("s", {}), set()), (None, {"delegations/apply"})])
def test_a_scope_admits_these_commands_and_no_other(worker, more):
    book = SimpleNamespace(find=lambda id, _: Delegation(id, "work", "", "", None), sessions_for=lambda _: {""})
    deck, caller = (
        SimpleNamespace(delegations=SimpleNamespace(book=book)),
        SimpleNamespace(is_scoped=True, worker=worker),
    )

    def admits(kind):
        try:
            return admitted(deck, kind(*[""] * len(kind.__struct_fields__)), caller) is not None
        except DeckError:
            return False

    assert {method for method, kind in all_commands().items() if admits(kind)} == FOR_A_WORKER | more


async def test_a_narrowed_connection_stays_so_hears_only_of_delegations_and_its_environment_has_no_say(world):
    world.configure("[tasks]\nmax_passes = 1")
    (fake,) = eligible(world, "fake")
    (own := world.root / "own").mkdir()
    (own / "config.toml").write_text("[sandbox]\nenabled = false\nunconfined_delegation = true\n")
    hook = world.program("pre-commit", "echo The hook says no; exit 1", world.repo / ".git/hooks")
    no_hooks = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": "/dev/null"}
    async with as_host(world, SPLASHDECK_CONFIG_DIR=str(own), HOME=str(own), **no_hooks) as host:
        host.listeners.append((events := []).append)
        fake.play(GREEN)
        users = run(world).json
        assert "first hello" in await refusal(host, Hello(__version__))
        assert "only for delegating" in await refusal(host, Apply(users["task"]))
        assert "only for delegating" in await refusal(host, GetSession(users["session"]))
        for command in (GetTask, GetChanges, Cancel):
            assert "No delegation" in await refusal(host, command(users["task"]))
        assert (await host.call(ListTasks()), (await host.call(GetOverview())).waiting.total, events) == ((), 0, [])

        assert "above the ceiling" in await refusal(host, work(world.repo, limits=AskedLimits(passes=2)))
        fake.play(GREEN)
        task = (await ended(host, work(world.repo))).task
        assert (task.contract.isolation.sandbox, fake.received("env")[-1]["env"]["HOME"]) == (True, str(world.home))
        assert {event.task.id for event in events} == {task.id}
        assert hook.name in await refusal(host, api.ApplyDelegation(task.id, str(world.repo), task.verification.tree))


async def test_a_worker_has_a_token_that_gives_little_is_never_shown_and_ends_with_its_process(world):
    world.configure('[checks]\nenv = ["*"]', strict=True)
    (fake,) = eligible(world, "fake")
    gate, told = world.fake / "gate", world.fake / "told"
    commands = ("status", "exec Go --no-history", "stop")
    fake.play(
        s.shell(f"({'; '.join(f'{SPLASHDECK} {one}; echo = $?' for one in commands)}) > {told}.new 2>&1"),
        s.shell(f"mv {told}.new {told}"),
        s.wait_for_file(gate),
        GREEN,
    )
    id = run(world, "--detach", check=f'test -z "${WORKER_VARIABLE}"').json["task"]
    await asyncio.to_thread(wait_until, told.exists, 180)
    said, access = told.read_text(), access_of(fake)
    assert [line for line in said.splitlines() if line.startswith("=")] == ["= 0", "= 3", "= 3"]
    assert (f"pid {world.daemon().pid}," in said, id in said) == (True, False)
    port, token = access.split(":")
    page = urllib.request.Request(f"http://127.0.0.1:{port}/", headers={"Authorization": f"Bearer {token}"})
    with pytest.raises(urllib.error.HTTPError, match="401") as raised:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(page)
    raised.value.close()
    async with as_worker(world, access, SPLASHDECK_DEPTH="0") as worker:
        assert "at depth 1, which is the limit" in await refusal(worker, work(world.repo))
        assert "cannot use projects/add" in await refusal(worker, AddProject(str(world.home)))
        assert "cannot use delegations/apply" in await refusal(worker, api.ApplyDelegation(id, str(world.repo), ""))
        assert "No delegation" in await refusal(worker, GetTask(id))
        gate.touch()
        assert world.call("tasks/get", id=id, wait=True)["verdict"] == "passed"
        assert "token has ended" in await refusal(worker, ListTasks())
    with pytest.raises(DeckError, match="does not take its token"):
        async with as_worker(world, access):
            pass

    fake.play(s.say(f"It was {token[:20]}"), s.say(token[20:]))
    with world.calling() as call:
        call("hello", version=__version__, env=world.env | {WORKER_VARIABLE: access})
        session = call("sessions/create", folder=str(world.repo))["id"]
        assert call("sessions/turn", id=session, text="Go")["text"] == "It was sdw_[redacted]"
    assert access_of(fake) is None


async def test_what_a_worker_delegates_is_part_of_its_own_task(world):
    world.configure("[tasks]\nat_once = 1\n[routing]\nmax_depth = 2")
    boss, helper = eligible(world, "fake", "other")
    boss.play(s.edit("draft.txt", "so far\n"), s.WAIT_FOR_CANCEL)
    async with as_host(world) as host:
        parent = await started(host, work(world.repo, agent="fake", limits=AskedLimits(tokens=1000, seconds=500)))
        folder = wait_until(lambda: list(world.data.root.glob("worktrees/*/draft.txt")))[0].parent
        async with as_worker(world, access_of(boss)) as worker:
            assert "only in its own folder" in await refusal(worker, review(world.home))
            helper.play(
                s.shell("test -f draft.txt"),
                GREEN,
                s.answer(stopReason="end_turn", usage={"totalTokens": 600, "inputTokens": 500, "outputTokens": 100}),
            )
            child = (await ended(worker, work(folder, agent="other"))).task
            limits = child.contract.limits
            assert (child.verdict, limits.tokens, limits.seconds < 500) == ("passed", 1000, True)
            assert [file.path for file in (await worker.call(GetChanges(child.id))).files] == ["colour.txt"]
            assert [one.delegation.id for one in await worker.call(api.ListDelegations())] == [child.id]
            assert "No delegation" in await refusal(worker, api.CancelDelegation(parent))
            landing = api.ApplyDelegation(child.id, str(world.repo), child.verification.tree)
            assert f"part of task {parent}" in await refusal(host, landing)

            helper.play(s.WAIT_FOR_CANCEL)
            second = await started(worker, work(folder, agent="other"))
            assert "one delegation at a time" in await refusal(worker, work(folder))
            wait_until(lambda: len(helper.prompts()) == 2)
        async with as_worker(world, access_of(helper)) as deeper:
            assert "at depth 2, which is the limit" in await refusal(deeper, work(world.repo))
            assert await deeper.call(api.ListDelegations()) == ()
        assert (await host.call(api.CancelDelegation(parent))).task.spent.tokens == 600
        cancelled = await ended(host, second)
        assert (cancelled.delegation.state, cancelled.task.contract.limits.tokens) == ("cancelled", 400)
