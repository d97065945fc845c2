"""What is right and wrong with this installation."""

import platform
import sqlite3
import sys
from collections.abc import AsyncIterator

from splashdeck.model.agents import Diagnosis, Finding
from splashdeck.model.sandbox import NAMES, Isolation
from splashdeck.services.agents.agents import Agents
from splashdeck.services.core import Core
from splashdeck.services.sandbox.walls import sandbox_for
from splashdeck.services.surroundings import CallerEnv, Surroundings
from splashdeck.services.workers.hidden_logins import hidden_logins
from splashdeck.store.database import Database
from splashdeck.system.login_shell import TIMEOUT_SECONDS, shell_of
from splashdeck.system.redaction import Redactor
from splashdeck.system.sandbox.sandbox import NoSandbox

_PROGRAMS = (
    ("git", (2, 34), "Worktrees, diffs and tasks need git 2.34 or newer."),
    ("node", (22, 19), "The ACP adapters of Claude, Codex and Pi need Node.js 22.19 or newer."),
)


async def diagnose(core: Core, caller: CallerEnv) -> Diagnosis:
    core.environments.ask_shells_again()
    around, agents = await core.environments.of(caller), core.agents
    findings = [_runtime(), Finding("data", "ok", str(core.data.root))]
    findings += [finding async for finding in _findings(around, agents, core.store.database)]
    sandbox = await sandbox_for(Isolation(), around, core.data)
    if isinstance(sandbox, NoSandbox):
        findings.append(Finding("sandbox", "warning", f"Tasks run unconfined. {sandbox.why}", sandbox.hint))
    else:
        findings.append(Finding("sandbox", "ok", NAMES[sandbox.by]))
    findings += await _of_providers(around, core.redactor)
    reports = await agents.reports(around, probe=True)
    findings += [Finding(report.id, "warning", report.caution) for report in reports if report.caution]
    findings += [finding async for finding in hidden_logins(agents, around, reports)]
    return core.redactor.record(Diagnosis(tuple(findings), around.search_path, reports))


def _runtime() -> Finding:
    """The daemon's, which may be another than the command's."""
    versions = f"Python {platform.python_version()} with SQLite {sqlite3.sqlite_version}"
    return Finding("runtime", "ok", f"{versions} on {sys.platform}, at {sys.executable}")


async def _of_providers(around: Surroundings, redactor: Redactor) -> list[Finding]:
    from splashdeck.providers.access import Access
    from splashdeck.services.providers.reports import findings

    return [finding async for finding in findings(Access(around.config.settings, around.env, redactor=redactor))]


async def _findings(around: Surroundings, agents: Agents, database: Database) -> AsyncIterator[Finding]:
    config = around.config
    yield Finding("config", "ok", str(config.path) if config.path.exists() else f"{config.path} (none yet)")
    if database.path is None:
        yield Finding("history", "ok", "off: sessions last as long as the daemon")
    elif database.journal_mode == "wal":
        yield Finding("history", "ok", str(database.path))
    else:
        text = f"{database.path} is on a network file system, so it uses a slower journal."
        yield Finding("history", "warning", text, "Set SPLASHDECK_DATA_DIR to a folder on a local disk.")
    for program, oldest, need in _PROGRAMS:
        version = await agents.version_of(program, around.agent_env)
        text = ".".join(map(str, version)) if version else "not found"
        yield Finding(program, "ok", text) if version and version >= oldest else Finding(program, "warning", text, need)
    if version := await agents.version_of("gh", around.env):
        yield Finding("gh", "ok", ".".join(map(str, version)))
    else:
        yield Finding("gh", "warning", "not found", "GitHub's pages and pull requests need it, and: gh auth login")
    if around.login_path is None:
        text = f"{shell_of(around.env)} gave no PATH within {TIMEOUT_SECONDS} s."
        yield Finding("shell", "warning", text, "Speed up its start-up files, or set SPLASHDECK_PATH.")
    else:
        yield Finding("shell", "ok", shell_of(around.env) if around.login_path else "not asked: SPLASHDECK_PATH is set")
