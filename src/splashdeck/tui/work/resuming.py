"""The keys that go on with a task, a race or a plan that stopped early."""

from functools import partial

from splashdeck.api.commands.tasks import ResumeTask
from splashdeck.model.races import Race
from splashdeck.model.tasks import Task
from splashdeck.tui.app import DeckApp
from splashdeck.tui.work.view import Act


def resume_acts(deck: DeckApp, work: Task | Race, label: str = "resume") -> dict[str, Act]:
    as_asked, only = (partial(deck.call, ResumeTask(work.id, apply)) for apply in (None, False))
    if work.on_pass == "wait":
        return {"r": Act(label, as_asked)}
    return {"r": Act("resume and land", as_asked), "n": Act("resume only", only)}
