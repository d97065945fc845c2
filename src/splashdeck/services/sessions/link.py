"""A session's connection to its agent: starting or restoring it, and ending it."""

import asyncio
import contextlib
import dataclasses
import re
from pathlib import Path

from msgspec.structs import replace

from splashdeck.engines.base import Deaf, Engine, Launch, Listener, Resume
from splashdeck.model.agents import Agent
from splashdeck.model.changes import Noted
from splashdeck.model.history_rules import require_writable
from splashdeck.model.memory import Memory
from splashdeck.model.modes import standing_mode
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem, failed
from splashdeck.model.sandbox import Enforced
from splashdeck.model.sessions import Session
from splashdeck.model.stages import Hand
from splashdeck.model.transcript import Message
from splashdeck.model.worker_rules import require_channel
from splashdeck.services.agents.launching import FETCH_SECONDS, choose_agent, is_installed, launch_for, on_login
from splashdeck.services.core import Core
from splashdeck.services.sandbox.walls import walls_to_hand
from splashdeck.services.sandbox.workers import for_session, sandbox_of
from splashdeck.services.sessions.options import Offers, Options
from splashdeck.services.sessions.preparer import Preparer
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.submissions.desks import Desk
from splashdeck.services.surroundings import DEPTH_VARIABLE, CallerEnv, Surroundings, with_users_config
from splashdeck.services.workspace import require_active, require_folder, session_env
from splashdeck.system.import_path import importing_from
from splashdeck.system.sandbox.sandbox import Sandbox

START_SECONDS = 120
STOPPED_AT_START = Problem("failed", "The agent was stopped while it was starting.")
_WALLED = re.compile(r"read-?only (file ?system|database)|EROFS|EPERM|operation not permitted", re.IGNORECASE)


class Link:
    def __init__(self, core: Core, record: SessionRecord, listener: Listener) -> None:
        self._core = core
        self._record = record
        self._listener = listener
        self.options = Options(record, listener)
        self._connecting: asyncio.Task[Engine] | None = None
        self.holding = asyncio.Lock()
        """No agent connects while this is held."""
        self._loss: DeckError | None = None
        self._latest: Engine | None = None
        self.engine: Engine | None = None
        self._launched: Launch | None = None
        self.enforced: Enforced | None = None
        """What confines the latest process."""
        self.agent_session = ""
        self.desk: Desk | None = None
        """With one, the next process gets the `submit` tool."""
        self.preparer: Preparer | None = None
        """A worktree's setup comes before its agent, and ends when the link is closed."""

    @property
    def is_confined(self) -> bool:
        return bool(self.enforced and self.enforced.by)

    async def confines(self, caller: CallerEnv) -> bool:
        """Whether the process that takes the next prompt is confined."""
        if self.engine:
            return self.is_confined
        session = self._record.session
        around = await self._core.environments.of(caller, session.id, session.project)
        return isinstance(await sandbox_of(session, around, self._core.data), Sandbox)

    def explained(self, problem: Problem) -> Problem:
        """With the way out, if it looks like the sandbox's doing."""
        confined = self._launched and self._launched.confined
        is_walled = confined and _WALLED.search(f"{problem.message}\n{problem.detail}")
        return replace(problem, hint=confined.hint, remedy=None) if confined and is_walled else problem

    @property
    def has_ended(self) -> bool:
        """Whether it holds what is left of an agent, and is starting no other."""
        return bool(self._connecting and self._connecting.done() and not self.engine)

    def forget(self) -> None:
        self._connecting = self._latest = self._launched = None

    def diagnostics(self) -> str:
        return self._latest.diagnostics() if self._latest else ""

    async def connect(self, caller: CallerEnv, *, fresh: bool = False) -> Engine:
        require_active(self._record.session)
        require_writable(self._record.session)
        if self.engine:
            return self.engine
        if self._connecting is None or self._connecting.done():
            self._connecting = asyncio.create_task(self._connect(caller, fresh))
        connecting = self._connecting
        await asyncio.wait([connecting])
        if connecting.cancelled():
            raise DeckError(STOPPED_AT_START)
        return connecting.result()

    async def close(self, *, gently: bool = True) -> None:
        if connecting := self._connecting:
            if not connecting.cancelling():
                connecting.cancel()
            await asyncio.wait([connecting])
        if self.preparer:
            await self.preparer.stop()
        async with self.holding:
            engine, self.engine = self.engine, None
            self._revoke()
            if engine:
                await engine.close(gently=gently)
                self._record.update(connected=False)

    async def fork(self, conversation: str, cursor: str | None, caller: CallerEnv) -> str | None:
        """Have a short-lived agent copy one of its conversations into this session's folder. None if it has no fork."""
        launch, installed, _ = await self._launch(self._record.session, caller)
        engine = self._core.agents.engine(launch, Deaf())
        try:
            async with asyncio.timeout(START_SECONDS if installed else FETCH_SECONDS):
                if not (await engine.start()).can_fork:
                    return None
                return await engine.fork(conversation, cursor, self._record.session.extra_folders)
        except TimeoutError:
            raise failed(f"{launch.agent.name} did not answer in time.") from None
        finally:
            await engine.close()

    async def try_model(self, hand: Hand, caller: CallerEnv) -> None:
        """Raises if a short-lived agent in this session's folder lacks the model. Other faults wait for its turn."""
        session, offers = replace(self._record.session, agent=hand.agent, model=hand.model), Offers()
        try:
            if self.preparer:
                await self.preparer.wait()
            launch, installed, _ = await self._launch(session, caller)
            engine = self._core.agents.engine(launch, offers)
            try:
                async with asyncio.timeout(START_SECONDS if installed else FETCH_SECONDS):
                    await engine.start()
                    await engine.open((), None)
            finally:
                await engine.close(gently=False)
        except (DeckError, TimeoutError):
            return
        offers.require_model(launch.agent.name, hand.model)

    def lose(self, error: DeckError) -> None:
        self.engine, self._loss = None, error
        self._revoke()

    def _revoke(self) -> None:
        self._core.tokens.revoke(self._record.session.id)
        self._core.desks.close(self.desk)

    async def fit(self, engine: Engine, policy: Policy) -> None:
        """Before a turn."""
        await self.options.fit_model(engine)
        if self._launched:
            await self.options.fit_mode(engine, self._launched, policy, confined=self.is_confined)

    async def restore_mode(self) -> None:
        if self.engine and self._launched:
            await self.options.restore_mode(self.engine, self._launched)

    async def _connect(self, caller: CallerEnv, fresh: bool) -> Engine:
        if self.preparer:
            await self.preparer.wait()
        record = self._record
        record.update(state="starting", problem=None)
        try:
            # An agent may hold a conversation open, so the last process must be gone first.
            async with self.holding:
                require_writable(record.session)
                around = await self._core.environments.of(caller, record.session.id, record.session.project)
                launch, installed, self.enforced = await self._launch(record.session, caller, self._desk_to_give())
                self._launched, tree = launch, record.session.place
                if tree and tree.sandboxed and not self.is_confined:
                    self._listener.changed(Noted("warning", f"{_unconfined(record.session)} {self.enforced.why_not}"))
                if launch.confined and not launch.agent.state_folders:
                    self._listener.changed(Noted("info", _keeps_nothing(launch.agent)))
                if not installed:
                    self._listener.changed(
                        Noted("info", f"Starting {launch.agent.package} by npx, which fetches it the first time.")
                    )
                engine = await self._start(
                    self._with_token(launch, around), fresh, START_SECONDS if installed else FETCH_SECONDS
                )
        except DeckError as error:
            record.update(state="failed", problem=error.problem)
            raise
        except BaseException:
            record.update(state="idle")
            raise
        self.engine = engine
        record.update(state="idle", connected=True)
        return engine

    async def _launch(
        self, session: Session, caller: CallerEnv, desk: Desk | None = None
    ) -> tuple[Launch, bool, Enforced]:
        """And whether the agent is installed, and what confines it."""
        caller = with_users_config(caller) if session.channel else caller
        around = await self._core.environments.of(caller, session.id, session.project)
        agent = choose_agent(session.agent, around)
        launch = launch_in(session, agent, around)
        if agent.takes_handover or around.config.settings.mcp_servers:
            from splashdeck.services.agents.extending import extended

            launch = await extended(launch, session, around.config, self._core, self._warn)
        if desk:
            launch = self._core.desks.given_to(launch, desk)
        launch, enforced = await for_session(launch, session, around, self._core.data)
        standing = self.standing_mode(agent, confined=bool(enforced.by))
        model = session.model or self._record.controls.chosen.get("model")
        launch = dataclasses.replace(launch, mode=standing, model=model)
        if agent.takes_handover:
            launch = dataclasses.replace(launch, walls=walls_to_hand(around, self._core.data, session.id))
        return launch, is_installed(agent, around), enforced

    def _desk_to_give(self) -> Desk | None:
        """A design session has it from the start, so that its agent need not be restarted to write the plan."""
        if self.desk is None and self._record.session.is_design:
            from splashdeck.model.designing import plan_of

            self.desk = Desk(plan_of())
        return self.desk

    def standing_mode(self, agent: Agent, *, confined: bool) -> str | None:
        mode = self.options.mode
        picked, shown = (self._record.controls.chosen.get(mode.id), mode.current) if mode else (None, None)
        return standing_mode(agent, picked, shown, wary=bool(confined or self._record.session.reviews))

    def _with_token(self, launch: Launch, around: Surroundings) -> Launch:
        session = self._record.session
        if not session.is_workers:
            return launch
        access = self._core.tokens.issue(session.id, {**around.env, DEPTH_VARIABLE: launch.env[DEPTH_VARIABLE]})
        return dataclasses.replace(launch, env={**launch.env, **access.variables})

    def _warn(self, words: str) -> None:
        self._listener.changed(Noted("warning", words))

    async def _start(self, launch: Launch, fresh: bool, seconds: float) -> Engine:
        engine = self._latest = self._core.agents.engine(launch, self._listener)
        self._loss = None
        async with contextlib.AsyncExitStack() as on_failure:
            on_failure.push_async_callback(engine.close, gently=False)
            on_failure.callback(self._revoke)
            try:
                async with asyncio.timeout(seconds):
                    handshake = await engine.start()
                    await self._open(engine, can_resume=handshake.can_resume, fresh=fresh)
                    if _is_on_login(self._record.session, launch.agent):
                        require_channel(launch.agent, self._record.session.channel, await engine.account())
            except (DeckError, TimeoutError) as error:
                cause = await self._core.agents.why_not_started(launch, error, engine.diagnostics())
                raise DeckError(self.explained(cause.problem)) from None
            await self.options.set_at_start(engine, launch.agent)
            if self._loss:
                raise self._loss
            on_failure.pop_all()
        return engine

    async def _open(self, engine: Engine, *, can_resume: bool, fresh: bool) -> None:
        session = self._record.session
        # A conversation that is still owed its recap holds nothing, and the agent may not even have stored it.
        if fresh or session.memory.recap or not (session.agent_session and can_resume):
            self.agent_session = await engine.open(session.extra_folders, None)
            if not (session.agent_session or session.memory.recap):
                return
            memory = replace(self._record.session.memory, recap=True, end=None)
            if fresh:
                text = f"{session.agent_name} starts afresh here, with no memory of the conversation above."
                self._listener.changed(Noted("warning", text))
                memory = Memory(left=memory.left)
            self._record.update(agent_session=None, memory=memory)
            return
        saved = await self._core.store.page(session.id)
        said = "\n".join(entry.text for entry in saved if isinstance(entry, Message) and entry.role != "user")
        try:
            self.agent_session = await engine.open(session.extra_folders, Resume(session.agent_session, said))
        except DeckError as error:
            if error.problem.kind != "failed":
                raise
            hint = f"Try again, or go on without its memory: splashdeck exec --resume {session.id} --fresh PROMPT"
            detail = f"{error.problem.message}\n{error.problem.detail}".strip()
            raise failed(
                f"{session.agent_name} could not restore this conversation.", hint, detail, remedy="start_fresh"
            ) from None


def launch_in(session: Session, agent: Agent, around: Surroundings) -> Launch:
    launch = launch_for(agent, around, require_folder(session))
    if tree := session.worktree:
        env = importing_from(launch.env, Path(tree.repository), Path(tree.root), launch.folder)
        launch = dataclasses.replace(launch, env=session_env(session, env))
    return on_login(launch) if _is_on_login(session, agent) else launch


def _is_on_login(session: Session, agent: Agent) -> bool:
    """A channel that was enabled lapses when the user takes that back."""
    if session.channel:
        return session.channel != "enabled" or agent.billing != "any"
    return agent.billing == "subscription"


def _unconfined(session: Session) -> str:
    return f"The agent runs unconfined{', on a copy of which nothing can land' * session.is_read_only}."


def _keeps_nothing(agent: Agent) -> str:
    return (
        f"In the sandbox, what {agent.name} writes outside its worktree is refused or thrown away. To keep its logs or "
        f"its memory, name their folders in state_folders under [agents.{agent.id}] in config.toml."
    )
