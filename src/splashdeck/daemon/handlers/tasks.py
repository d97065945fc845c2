"""Carries out `api.commands.tasks`."""

from msgspec.structs import replace

from splashdeck.api.commands import tasks as api
from splashdeck.api.commands.plans import ResumePlan
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.daemon.scopes import shows_task
from splashdeck.model.abridging import abridged
from splashdeck.model.evidence import Explanation
from splashdeck.model.task_rules import on_pass_of
from splashdeck.model.tasks import Task
from splashdeck.services.tasks.in_place import require_landable


@handles
async def cancel(deck: Deck, command: api.Cancel, caller: Caller) -> api.Stopped:
    if draft := deck.plans.book.being_designed(command.id):
        await deck.designs.cancel(draft.id)
        return api.Stopped("", None, True)
    handle, was_starting = await deck.delegations.running.stop(command.id)
    if handle and handle.id not in deck.tasks.book:
        return api.Stopped("", None, was_starting)
    if await deck.plans.discard(command.id):
        return api.Stopped("", None, True)
    was_starting |= await deck.plans.cancel(command.id)
    id, was_racing = await deck.races.cancel(command.id)
    stopped = await deck.tasks.cancel(id)
    left_queue = stopped.task is not None and await deck.landing.cancel(stopped.task.id)
    was_due = await deck.resumes.cancel(stopped.session)
    return replace(stopped, was_running=True) if was_due or was_starting or was_racing or left_queue else stopped


@handles
async def verify(deck: Deck, command: api.Verify, caller: Caller) -> Task:
    return await deck.tasks.again.verify(command.id, command.checks, caller.env)


@handles
async def create_task(deck: Deck, command: api.CreateTask, caller: Caller) -> Task:
    task = await deck.tasks.create(command, caller.env)
    if command.apply:
        deck.landing.apply_when_passed(task.id, caller.env, keep=command.keep)
    return task


@handles
async def preview_task(deck: Deck, command: api.PreviewTask, caller: Caller) -> api.TaskPreview:
    return await deck.tasks.contracts.preview(command, caller.env)


@handles
async def rehearse(deck: Deck, command: api.Rehearse, caller: Caller) -> api.Rehearsal:
    return await deck.tasks.choosing.rehearse(command.task, command.agents, caller.env)


@handles
async def resume_task(deck: Deck, command: api.ResumeTask, caller: Caller) -> Task:
    is_bare = command.prompt is None and not command.attachments
    if is_bare and (plan := deck.plans.named(command.id)):
        await deck.plans.resume(ResumePlan(plan, command.apply, command.attended), caller.env)
        return deck.tasks.book[plan]
    if is_bare and deck.races.cut_off(command.id):
        return await deck.races.resume(command, caller.env)
    if command.apply:
        require_landable(deck.tasks.book.require(command.id)[1])
    if not is_bare:
        task = await deck.tasks.again.prompt(command, caller.env)
        await deck.races.call_off(command.id)
    else:
        on_pass = on_pass_of(command.apply, keep=command.keep, before=deck.tasks.book.require(command.id)[1].on_pass)
        task = await deck.tasks.again.resume(command.id, caller.env, attended=command.attended, on_pass=on_pass)
    deck.landing.as_asked(task, caller.env)
    await deck.resumes.cancel(task.session)
    return task


@handles
async def list_tasks(deck: Deck, command: api.ListTasks, caller: Caller) -> tuple[Task, ...]:
    wanted = deck.tasks.book.where(lambda one: command.plan in (None, one.plan) and shows_task(deck, one.id, caller))
    return tuple(map(abridged, wanted))


@handles
async def list_keys(deck: Deck, command: api.ListKeys, caller: Caller) -> dict[str, str]:
    return await deck.core.store.task_keys(command.prefix)


@handles
async def get_task(deck: Deck, command: api.GetTask, caller: Caller) -> Task:
    if command.wait:
        await deck.plans.book.settled(deck.tasks.book.require(command.id)[1].id)
        return await deck.landing.wait(command.id)
    return await deck.reports.task(command.id, caller.env)


@handles
async def explain(deck: Deck, command: api.Explain, caller: Caller) -> Explanation:
    return await deck.reports.explain(command.id, caller.env)
