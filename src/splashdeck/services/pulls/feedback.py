"""Gathers what failed and what reviewers want, and gives the agent exactly the parts that the user chose."""

import asyncio
import hashlib

from msgspec.structs import replace

from splashdeck.api.commands.prompts import SendPrompt
from splashdeck.api.commands.pulls import SendPullFeedback
from splashdeck.github.client import GitHub
from splashdeck.github.job_logs import read_failure
from splashdeck.github.pull_feedback import said_in_reviews, summaries
from splashdeck.model.github.outside import outside_text
from splashdeck.model.github.pull_lines import source_of
from splashdeck.model.github.pulls import FeedbackPart, PullCheck, PullFeedback, PullRequest
from splashdeck.model.github.shown import as_shown
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.model.sessions import Session
from splashdeck.model.words import count
from splashdeck.services.core import Core
from splashdeck.services.pulls.proposing import has_loop
from splashdeck.services.pulls.tracking import Tracking
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks

_LOGS, _CHECKS = 5, 30
_PART_CHARS, _LOG_CHARS, _SAID_CHARS = 4000, 8000, 60_000
_ASK = (
    "Find why each check failed, and mend the cause. Weigh each remark: make the changes that are right, and say why "
    "the others are not. Do not commit, push, or write to GitHub."
)


class Feedback:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, tracking: Tracking) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._tracking = tracking
        self._shown: tuple[str, PullRequest, PullFeedback] | None = None
        """The last that was given out, with its session, so that no log is fetched twice."""

    async def get(self, id: str, caller: CallerEnv) -> PullFeedback:
        return (await self._gather(self._tasks.book.find(id)[0], caller))[1]

    async def send(self, command: SendPullFeedback, caller: CallerEnv) -> Session:
        session, task = self._tasks.book.find(self._tasks.book.find(command.id)[0].id)
        if not (wanted := set(command.parts)):
            raise usage("There is nothing to send.", "Choose at least one part.")
        shown = self._shown
        is_held = shown and shown[0] == session.id and wanted <= {part.digest for part in shown[2].parts}
        pull, feedback = shown[1:] if shown and is_held else await self._gather(session, caller)
        if wanted - {part.digest for part in feedback.parts}:
            raise refused("Checks or reviews have changed since you saw them.", "Nothing was sent. Look again.")
        quotations = [outside_text(source_of(part), part.text) for part in feedback.parts if part.digest in wanted]
        prompt = "\n\n".join([f"Pull request #{pull.number}, of your work, is not ready.", *quotations, _ASK])
        self._tasks.require_unreserved(session.id)
        if task and has_loop(task):
            policy = (await self._tasks.contracts.of(task)).policy
            async with self._tasks.guard(session.folder):
                await self._tasks.again.go_on(
                    task.id, prompt, caller, policy.asking_if(command.attended), on_pass="wait"
                )
        else:
            conversation = await self._sessions.open(session.id)
            await conversation.dispatch.send(SendPrompt(session.id, prompt, if_busy="queue"), caller)
        self._shown = None
        return self._sessions.find(session.id)

    async def _gather(self, session: Session, caller: CallerEnv) -> tuple[PullRequest, PullFeedback]:
        if (pull := await self._tracking.look(session, caller)) is None:
            raise usage("This work has no pull request.", f"Run: splashdeck pr open {session.id}")
        if not pull.is_open:
            raise refused(f"Pull request #{pull.number} is {pull.state}.")
        github = await self._tracking.github(session, pull.host, caller)
        failed = [check for check in pull.checks if check.state == "failed"]
        parts, gaps = await self._of_checks(github, pull, failed[:_CHECKS])
        gaps += [f"{count(len(failed) - _CHECKS, 'more check')} failed."] if failed[_CHECKS:] else []
        said, unread = await said_in_reviews(github, pull.id)
        remarks = [
            self._part(FeedbackPart("", one.kind, one.about, one.author, text, one.stranger))
            for one in said
            if (text := as_shown(one.text))
        ]
        # Each has its own room, so that no stranger can crowd a reviewer out.
        room, left_out = dict.fromkeys((False, True), _SAID_CHARS), 0
        for part in dict.fromkeys(remarks):
            room[part.stranger] -= len(part.text) + len(part.about)
            parts += [part] if room[part.stranger] >= 0 else []
            left_out += room[part.stranger] < 0
        gaps += [f"There is no room for {count(left_out, 'more remark')}."] if left_out else []
        loops = has_loop(self._tasks.book.find(session.id)[1])
        feedback = PullFeedback(tuple(parts), tuple(filter(None, (pull.incomplete, *gaps, *unread))), loops)
        self._shown = session.id, pull, feedback
        return pull, feedback

    async def _of_checks(
        self, github: GitHub, pull: PullRequest, failed: list[PullCheck]
    ) -> tuple[list[FeedbackPart], list[str]]:
        jobs, gaps = [check for check in failed if check.job], []

        async def log_of(check: PullCheck) -> str:
            try:
                return await read_failure(github, pull.repository, check.job or 0, self._core.redactor, _LOG_CHARS)
            except DeckError as error:
                gaps.append(f"The log of {check.name} could not be read. {error.problem.message}")
                return ""

        logs = dict(zip(jobs, await asyncio.gather(*map(log_of, jobs[:_LOGS])), strict=False))
        gaps += [f"Only the logs of the first {_LOGS} jobs were read."] if jobs[_LOGS:] else []
        parts = [FeedbackPart("", "log", check.name, None, log) for check, log in logs.items() if log]
        others = [check for check in failed if not logs.get(check)]
        for check, text in zip(others, await summaries(github, [c.id for c in others]) if others else (), strict=True):
            parts.append(
                FeedbackPart("", "summary", check.name, None, as_shown(text) or "It failed, and says no more.")
            )
        return list(dict.fromkeys(map(self._part, parts))), gaps

    def _part(self, part: FeedbackPart) -> FeedbackPart:
        part = self._core.redactor.record(part)
        if part.kind != "log" and len(part.text) > _PART_CHARS:
            part = replace(part, text=f"{part.text[:_PART_CHARS]}\n[The rest is left out.]")
        return replace(part, digest=hashlib.sha256(repr(part).encode()).hexdigest()[:16])
