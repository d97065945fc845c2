"""Plans in and out of the database. `removal` takes one out with its session."""

import msgspec

from splashdeck.model.plans import WorkPlan
from splashdeck.store.database import Database
from splashdeck.store.store import Written


async def saved_plans(database: Database) -> list[WorkPlan]:
    """Oldest first."""
    rows = await database.read(lambda db: db.execute("SELECT body FROM plans ORDER BY rowid").fetchall())
    return [msgspec.json.decode(body, type=WorkPlan) for (body,) in rows]


def save_plan(database: Database, plan: WorkPlan) -> Written:
    statement = "INSERT INTO plans VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
    return database.keep(
        lambda db: db.execute(statement, (plan.id, msgspec.json.encode(plan).decode())), ("plan", plan.id)
    )
