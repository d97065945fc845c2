"""Starts agents, and reports on each: found, answering, signed in. Credentials are never looked at."""

import asyncio
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from splashdeck.engines.acp.engine import AcpEngine
from splashdeck.engines.base import Deaf, Engine, Launch, Listener
from splashdeck.engines.process import LOST_HINT
from splashdeck.model.agents import Agent, AgentReport, signed_out, too_old, untested
from splashdeck.model.problems import DeckError, Problem, blocked, failed
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.services.agents.launching import (
    FETCH_SECONDS,
    choose_agent,
    command_line,
    find_program,
    is_installed,
    launch_for,
)
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.catalogue import built_in
from splashdeck.system.concealing import concealed
from splashdeck.system.executables import which
from splashdeck.system.places import expanded
from splashdeck.system.processes import Finished, Supervisor
from splashdeck.system.redaction import Redactor

_PROBE_SECONDS = 30
_QUESTION_SECONDS = 15
_PROBES_AT_ONCE = 4
_NOT_RUN = re.compile(r"^bwrap: .*: (.+)$", re.MULTILINE)
_IF_HIDDEN = "If the sandbox hides either, add its folder to readable under [sandbox] in config.toml."


class Agents:
    def __init__(self, supervisor: Supervisor, redactor: Redactor, probe_folder: Path, *, keeps_history: bool) -> None:
        self._keeps_history = keeps_history
        self._supervisor = supervisor
        self._redactor = redactor
        self._probe_folder = probe_folder
        self._probes = asyncio.Semaphore(_PROBES_AT_ONCE)

    def engine(self, launch: Launch, listener: Listener) -> Engine:
        if launch.agent.engine == "codex":
            from splashdeck.engines.codex.engine import CodexEngine

            return CodexEngine(launch, listener, self._supervisor, self._redactor)
        if launch.config:
            from splashdeck.services.agents.handing import with_handover

            launch = with_handover(launch, launch.config, self._redactor, keeps=self._keeps_history)
        return AcpEngine(launch, listener, self._supervisor, self._redactor)

    async def reports(
        self, around: Surroundings, *, probe: bool, only: Sequence[str] = (), fetch: bool = True
    ) -> tuple[AgentReport, ...]:
        agents, default = catalogue(around.config), choose_agent(None, around)
        chosen = [named(agents, id) for id in only] or agents.values()
        reports = (self._report(agent, around, default, probe=probe, fetch=fetch and bool(only)) for agent in chosen)
        return tuple(await asyncio.gather(*reports))

    async def version_of(self, program: str, env: Mapping[str, str]) -> tuple[int, ...] | None:
        path = which(program, env.get("PATH"))
        answer = await self.ask((path, "--version"), env) if path else None
        found = re.search(r"(?<!\d)\d{1,20}(\.\d{1,20})+", answer.output) if answer else None
        return tuple(map(int, found[0].split("."))) if found else None

    async def why_not_started(self, launch: Launch, error: DeckError | TimeoutError, output: str) -> DeckError:
        """A better account of a failed start, where there is one."""
        agent = launch.agent
        if agent.node:
            version = await self.version_of("node", launch.env)
            if version is None or version < tuple(map(int, agent.node.split("."))):
                found = f"its PATH has {'.'.join(map(str, version))}" if version else "none was found"
                hint = f"Install Node.js {agent.node} or newer, and put it first on your PATH."
                return blocked(f"{agent.name} needs Node.js {agent.node} or newer, and {found}.", hint, output)
        alone = launch.confined.argv if launch.confined else launch.argv
        if agent.tested and agent.package and launch.start_in == launch.folder:
            # One that is old enough lacks the very command.
            version = await self.version_of(alone[0], launch.env)
            if old := too_old(agent, ".".join(map(str, version or ()))):
                return old
        if launch.confined and (cause := _NOT_RUN.search(output)):
            hint = "Check that the program exists, and the interpreter on its first line."
            return blocked(f"Cannot start {alone[0]} in the sandbox: {cause[1]}.", f"{hint} {_IF_HIDDEN}", output)
        hint = f"Try it by itself: {shlex.join(concealed(alone))}"
        hint = f"{launch.confined.hint}\n{hint}" if launch.confined else hint
        if isinstance(error, TimeoutError):
            return failed(f"{agent.name} did not answer in time.", hint, output)
        keeps_hint = error.problem.kind != "failed" or error.problem.hint not in ("", LOST_HINT)
        return error if keeps_hint else DeckError(replace(error.problem, hint=hint))

    async def _report(
        self, agent: Agent, around: Surroundings, default: Agent, *, probe: bool, fetch: bool
    ) -> AgentReport:
        usual, own = built_in().get(agent.id), agent.own_interface
        # The Python that runs ours, with its flags, is nothing for a user to edit.
        program, *arguments = ("splashdeck-agent",) if agent.ours else agent.command
        report = AgentReport(
            agent.id,
            agent.name,
            "missing",
            concealed(agent.command),
            agent.id == default.id,
            agent.asks,
            program=program,
            arguments=concealed(arguments),
            takes_arguments=not agent.ours,
            usual_arguments=usual.command[1:] if usual and usual.command[0] == program else None,
            package=agent.package,
            own_interface=own.command[0] if own and own.start and find_program(own.command[0], around) else None,
        )
        installed = is_installed(agent, around)
        try:
            command = concealed(command_line(agent, around))
            report = replace(report, command=command, source="installed" if installed else "npx")
            if probe:
                async with self._probes:
                    if installed or fetch:
                        launch = launch_for(agent, around, self._probe_folder)
                        report = await self._shake_hands(report, launch, _PROBE_SECONDS if installed else FETCH_SECONDS)
                    if report.signed_in is None and report.problem is None:
                        report = replace(report, signed_in=await self._is_signed_in(agent, around))
        except DeckError as error:
            return replace(report, problem=error.problem)
        is_unexplained = report.signed_in is False and not report.problem
        return replace(report, problem=signed_out(agent).problem) if is_unexplained else report

    async def _shake_hands(self, report: AgentReport, launch: Launch, seconds: float) -> AgentReport:
        engine = self.engine(launch, Deaf())
        report = replace(report, handshake=False)
        try:
            async with asyncio.timeout(seconds):
                report = replace(report, version=(await engine.start()).version, handshake=True)
                report = replace(report, caution=untested(launch.agent, report.version))
                if (account := await engine.account()).signed_in is None:
                    # Most agents that are signed out say so only here. Success proves nothing.
                    await engine.open((), None)
            return replace(report, signed_in=account.signed_in, billing=account.billing, plan=account.plan)
        except (DeckError, TimeoutError) as error:
            problem: Problem = (await self.why_not_started(launch, error, engine.diagnostics())).problem
            if problem.message == signed_out(launch.agent).problem.message:
                return replace(report, signed_in=False)
            lacks_provider = launch.agent.takes_handover and problem.kind == "blocked"
            return replace(report, problem=problem, signed_in=False if lacks_provider else None)
        finally:
            await engine.close(gently=False)

    async def _is_signed_in(self, agent: Agent, around: Surroundings) -> bool | None:
        """Of a check, only the exit status is used: the output may name the account."""
        env = {**around.agent_env, **agent.env}
        if agent.sign_in_file and (file := expanded(agent.sign_in_file, env)):
            return any(map(env.get, agent.sign_in_variables)) or os.access(file, os.F_OK)
        program = find_program(agent.sign_in_check[0], around) if agent.sign_in_check else None
        answer = await self.ask((program, *agent.sign_in_check[1:]), env) if program else None
        return {0: True, 1: False}.get(answer.code) if answer else None

    async def ask(self, argv: Sequence[str], env: Mapping[str, str]) -> Finished | None:
        try:
            async with asyncio.timeout(_QUESTION_SECONDS):
                return await self._supervisor.run(argv, self._probe_folder, env)
        except (TimeoutError, DeckError):
            return None
