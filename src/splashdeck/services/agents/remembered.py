"""Keeps the result of a probe that went well, so that a first screen need not start every agent each time."""

import contextlib
import hashlib
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
from msgspec.structs import replace

from splashdeck import __version__
from splashdeck.model.agents import Agent, AgentReport
from splashdeck.model.base import Record, now
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.core import Core
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.files import changed_ns
from splashdeck.system.paths import write_private

KEPT = timedelta(hours=12)


class _Probe(Record, frozen=True):
    of: str
    at: datetime
    report: AgentReport


async def checked(core: Core, around: Surroundings, id: str, *, again: bool) -> AgentReport:
    (found,) = core.redactor.record(await core.agents.reports(around, probe=False, only=(id,)))
    if found.problem:
        return found
    file, identity = (
        core.data.subfolder("agent-reports") / f"{found.id}.json",
        _identity(catalogue(around.config)[found.id], found),
    )
    with contextlib.suppress(OSError, msgspec.DecodeError):
        kept = msgspec.json.decode(file.read_bytes(), type=_Probe)
        if not again and kept.of == identity and timedelta() <= now() - kept.at < KEPT:
            return replace(kept.report, default=found.default)
    (report,) = core.redactor.record(await core.agents.reports(around, probe=True, only=(id,), fetch=False))
    # Someone who was told of a problem comes back once they have mended it.
    if report.problem:
        file.unlink(missing_ok=True)
    else:
        write_private(file, msgspec.json.encode(_Probe(identity, now(), report)))
    return report


def _identity(agent: Agent, found: AgentReport) -> str:
    """It changes with the agent's settings, and when its program is updated."""
    program = Path(found.command[0])
    changed = changed_ns(program, program.stat()) if program.exists() else 0
    return hashlib.sha256(ascii((__version__, agent, found.command, changed)).encode()).hexdigest()
