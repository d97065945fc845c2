"""`splashdeck pr`."""

from typing import Annotated

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.pulls import (
    GetPull,
    GetPullFeedback,
    ListPulls,
    ProposePull,
    PublishPull,
    SendPullFeedback,
)
from splashdeck.api.commands.tasks import GetTask
from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.follow import last_entry
from splashdeck.cli.invoke import Format, Id, Json, Yes, cancel_on_interrupt, invoke, policy_for
from splashdeck.cli.output import err, out
from splashdeck.cli.watching import conclude, follow_task
from splashdeck.model import exits
from splashdeck.model.github.pull_lines import age, chosen, feedback_lines, proposal_lines, pull_lines, tally
from splashdeck.model.problems import DeckError, usage

app = App(name="pr", help="Open a pull request for some work, see how it stands, and have the agent mend it.")

Text = Annotated[str | None, Parameter(metavar="TEXT", allow_leading_hyphen=True)]
DryRun = Annotated[bool, Parameter(help="Only show what would be sent.")]


@app.command(name="open")
def open_(
    id: Id,
    /,
    *,
    title: Text = None,
    description: Text = None,
    base: Annotated[str | None, Parameter(metavar="BRANCH")] = None,
    repository: Annotated[str | None, Parameter(metavar="OWNER/NAME")] = None,
    draft: bool = False,
    no_close: bool = False,
    no_verify: bool = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    json: Json = False,
) -> int:
    """Commit and push the work, and open its pull request, or update the one that it has.

    Parameters
    ----------
    title
        The pull request's title, and the subject of the commit.
    description
        What stands in the body, above the evidence.
    base
        The branch to merge into; by default the one that the work began on.
    repository
        From a fork, OWNER/NAME to open it in; by default the fork's parent.
    draft
        Open it as a draft.
    no_close
        Do not close the issue that the work was started on.
    no_verify
        Leave out your pre-commit and commit-msg hooks.
    """

    async def work(client: Client) -> int:
        wanted = await client.call(ProposePull(id, repository, base))
        if wanted.obstacle and not dry_run:
            raise DeckError(wanted.obstacle)
        words = (title or wanted.title, wanted.description if description is None else description)
        (out if dry_run and not json else err).lines(proposal_lines(wanted, *words, close=not no_close))
        if dry_run:
            if json:
                output.json(wanted)
            return exits.for_problem(wanted.obstacle) if wanted.obstacle else 0
        if not yes:
            await confirm("Go ahead?", "Nothing was pushed")
        command = PublishPull(id, wanted.digest, repository, base, title, description, draft, not no_close, no_verify)
        pull = await client.call(command)
        output.json({"pull": pull}) if json else out.lines(pull_lines(pull))
        return 0

    return invoke(work, {} if json else None)


@app.command
def status(id: Id, /, *, json: Json = False) -> int:
    """Ask GitHub for the pull request's checks and reviews."""

    async def work(client: Client) -> int:
        pull = await client.call(GetPull(id))
        if json:
            output.json({"pull": pull})
        else:
            out.lines(pull_lines(pull) if pull else [[f"It has none. To open one: splashdeck pr open {id}"]])
        return exits.for_problem(pull.freshness.problem) if pull and pull.freshness.problem else 0

    return invoke(work, {} if json else None)


@app.command(name="list")
def list_(*, json: Json = False) -> int:
    """List the sessions' pull requests, as they last stood."""

    async def work(client: Client) -> None:
        pulls = [(session.id, session.pull) for session in await client.call(ListPulls()) if session.pull]
        if json:
            output.json([{"session": id, "pull": pull} for id, pull in pulls])
        elif pulls:
            rows = [
                [
                    id,
                    f"{p.repository}#{p.number}",
                    p.state,
                    tally(p),
                    (p.decision or "").replace("_", " "),
                    age(p),
                    p.title,
                ]
                for id, p in pulls
            ]
            out.table(["SESSION", "PULL REQUEST", "STATE", "CHECKS", "REVIEW", "SEEN", "TITLE"], rows, fit=True)
        else:
            out.line("No session has a pull request.")

    return invoke(work, {} if json else None)


@app.command
def fix(id: Id, /, *, strangers: bool = False, push: bool = False, dry_run: DryRun = False, json: Json = False) -> int:
    """Send the failed checks' logs and the unresolved reviews to the agent. A task is then verified again.

    Parameters
    ----------
    strangers
        Also send the words of people who are no owner, member or collaborator.
    push
        Push a task's update if it passes.
    """
    format: Format = "json" if json else "text"
    attended = policy_for(None, "edit").ask

    async def work(client: Client) -> int:
        feedback = await client.call(GetPullFeedback(id))
        (out if dry_run and not json else err).lines(feedback_lines(feedback, strangers=strangers))
        if dry_run:
            if json:
                output.json(feedback)
            return 0
        if not (parts := chosen(feedback, strangers=strangers)):
            hint = "To send strangers' words, add --strangers." if feedback.parts else ""
            raise usage("No failed check and no unresolved review was found to send.", hint)
        if push and not feedback.loops:
            hint = f"Leave out --push. When the agent is done, run: splashdeck pr open {id}"
            raise usage("Only a task's update is verified by itself, so only that can be pushed unseen.", hint)
        after, session = await last_entry(client, id), await client.call(SendPullFeedback(id, parts, attended))
        if not feedback.loops:
            told = f"Sent. When the agent is done, run: splashdeck pr open {session.id}"
            output.json({"session": session.id}) if json else out.line(told)
            return 0
        task = await client.call(GetTask(session.id))
        with cancel_on_interrupt(client, task.id):
            task = await follow_task(client, task, format, ask=attended, after=after)
        code = await conclude(client, task, format, pr=push)
        if not (push or code):
            err.line((f"To push the update: splashdeck pr open {task.id}", "dim"))
        return code

    return invoke(work, {} if json else None)
