"""Plans in and out of the database. `removal` takes one out with its session."""

from splashdeck.model.plans import WorkPlan
from splashdeck.store.database import Database, as_json
from splashdeck.store.store import Written


async def saved_plans(database: Database) -> list[WorkPlan]:
    """Oldest first."""
    return await database.records(WorkPlan, "SELECT body FROM plans ORDER BY rowid")


def save_plan(database: Database, plan: WorkPlan) -> Written:
    statement = "INSERT INTO plans VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
    return database.keep(lambda db: db.execute(statement, (plan.id, as_json(plan))), ("plan", plan.id))
