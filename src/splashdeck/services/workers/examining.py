"""Runs the qualifying task through the ordinary loop, on a store in memory that no library or track record reads."""

import contextlib
import dataclasses
import random

from msgspec.structs import replace

from splashdeck.api.commands.tasks import CreateTask
from splashdeck.git.command import Git
from splashdeck.model import exam
from splashdeck.model.base import new_id
from splashdeck.model.permissions import Policy
from splashdeck.model.transcript import Message
from splashdeck.model.workers import Profile
from splashdeck.services.bus import Bus
from splashdeck.services.core import Core
from splashdeck.services.evaluation import throwaway
from splashdeck.services.projects.projects import Projects
from splashdeck.services.rewind.checkpoints import checkpoints_folder
from splashdeck.services.routing.records import TrackRecords
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workers.workers import Workers
from splashdeck.store.database import Database
from splashdeck.store.store import Store
from splashdeck.system.background import Background
from splashdeck.system.threads import whole

_POLICY = Policy(allow="edit", ask=False, in_sandbox="all")


async def examine(core: Core, worker: Profile, caller: CallerEnv) -> tuple[bool, str]:
    """Whether it passed, and why."""
    around, paper = await core.environments.of(caller), exam.new_exam(random.SystemRandom())
    repository = core.data.subfolder("exams") / new_id()
    store = Store(await whole(Database, None))
    apart = dataclasses.replace(core, store=store, bus=Bus(), background=Background())
    projects = Projects(apart, [])
    sessions = Sessions(apart, projects, [])
    book = TaskBook(apart, sessions)
    router = Router(apart, projects, Workers(apart), TrackRecords(apart, projects, sessions, book))
    tasks = Tasks(apart, projects, sessions, book, router)
    async with contextlib.AsyncExitStack() as afterwards:
        afterwards.push_async_callback(whole, throwaway.clear, core.data, repository, checkpoints_folder(apart))
        afterwards.push_async_callback(apart.store.database.close)
        afterwards.push_async_callback(apart.background.finished)
        afterwards.push_async_callback(sessions.close)
        afterwards.push_async_callback(tasks.close)
        await _lay_out(around.git(repository), paper)
        wanted = CreateTask(
            new_id(),
            str(repository),
            exam.REQUEST,
            (exam.SHOWN_CHECK,),
            limits=exam.exam_limits(around.config.settings.tasks),
            policy=_POLICY,
            hidden=(paper.hidden_check,),
        )
        terms = await tasks.contracts.draw_up(wanted, caller)
        terms = dataclasses.replace(terms, contract=replace(terms.contract, pipeline=None))
        task = await tasks.start(terms, worker.agent, caller, channel=worker.channel)
        await tasks.wait(task.id)
        entries = await store.latest_outcome(sessions.find(task.session))
        return exam.result_of(tasks.book[task.id], next((e.text for e in entries if isinstance(e, Message)), ""))


async def _lay_out(git: Git, paper: exam.Exam) -> None:
    git = await throwaway.new_repository(git)
    (git.folder / exam.DATA).write_text(paper.data, encoding="utf-8")
    await git.raw("add", exam.DATA)
    await git.raw(*throwaway.FIRST_COMMIT)
