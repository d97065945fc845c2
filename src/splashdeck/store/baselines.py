"""What checks showed on a base, kept so that each base is checked once."""

import sqlite3

import msgspec

from splashdeck.model.checking.runs import Run
from splashdeck.store.database import Database, as_json
from splashdeck.system.redaction import Redactor

_KEPT = 40


class StoredBaselines:
    def __init__(self, database: Database, redactor: Redactor) -> None:
        self._database = database
        self._redactor = redactor

    async def load(self, key: str) -> tuple[Run, ...] | None:
        query = "SELECT body FROM baselines WHERE key = ?"
        return await self._database.first(tuple[Run, ...], query, key)

    async def save(self, key: str, runs: tuple[Run, ...]) -> None:
        """Not where a test's name holds a secret: masked, it would match no later run's."""
        names = "\n".join(
            f"{case.id}\n{case.file}" for run in runs for one in (run, run.last) for case in one.cases.values()
        )
        if self._redactor.text(names) != names:
            return
        body = as_json([self._redacted(run) for run in runs])

        def write(db: sqlite3.Connection) -> None:
            db.execute("INSERT OR REPLACE INTO baselines VALUES (?, ?)", (key, body))
            db.execute("DELETE FROM baselines WHERE rowid <= (SELECT max(rowid) FROM baselines) - ?", (_KEPT,))

        await self._database.write(write)

    def _redacted(self, run: Run) -> Run:
        report = run.report and msgspec.structs.replace(
            run.report, cases=tuple(msgspec.structs.replace(case, message="") for case in run.cases.values())
        )
        result, flaws = self._redactor.record((run.result, run.flaws))
        return Run(result, report, run.again and self._redacted(run.again), flaws, run.stopped)
