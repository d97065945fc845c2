"""A delegation that has no task, in lines: a review, or work that no worker has begun."""

from collections.abc import Iterator

from splashdeck.model.delegations import Delegation
from splashdeck.model.lines import SEVERITY_STYLES, Line, block, flat, problem_lines, status
from splashdeck.model.route_words import choice_in_words, places_in_words


def delegation_lines(delegation: Delegation, *, explained: bool = False) -> Iterator[Line]:
    name, route = "Review" if delegation.kind == "review" else "Delegation", delegation.route
    yield [(f"{name} {delegation.id}", "bold"), "  ", status(delegation.state), "  ", flat(delegation.title)]
    if explained:
        whose = f", by the worker of task {delegation.parent}" if delegation.parent else ""
        when = f"{delegation.created.astimezone():%Y-%m-%d at %H:%M}"
        yield [f"It was asked for on {when}{whose}, in {flat(delegation.folder)}."]
        # Where none was chosen, the problem gives the reasons.
        if route and route.chosen:
            yield [choice_in_words(route)]
            yield from block("\n".join(places_in_words(route)))
    if delegation.state == "routing":
        yield ["A worker is being chosen."]
    elif delegation.is_running and not delegation.session:
        yield ["It waits for a place in the queue."]
    if opinion := delegation.opinion:
        yield []
        yield from block(opinion.summary, "  ", "")
        yield []
        for finding in opinion.findings:
            place = ":".join(str(part) for part in (finding.path, finding.line) if part)
            yield [
                (f"{finding.severity:8}", SEVERITY_STYLES[finding.severity]),
                f"  {flat(finding.title)}  ",
                (flat(place), "cyan"),
            ]
            yield from block(finding.detail, " " * 10)
        if not opinion.findings:
            yield [("No findings.", "green")]
    if delegation.problem:
        yield from problem_lines(delegation.problem)
    if delegation.session:
        yield [(f"For the reviewer's transcript, run: splashdeck sessions show {delegation.session}", "dim")]
