"""An evaluation as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from splashdeck.model.evaluation import Grade, Graded, Score, Soundness
from splashdeck.model.lines import Line, Style, flat, problem_lines
from splashdeck.model.words import count, duration, money, passes

HEADINGS = ("AGENT", "SOLVED", "RATE", "95% INTERVAL", "FALSE PASSES", "TIME", "TOKENS", "COST")
_STYLES: dict[Grade, Style] = {"solved": "green", "unsolved": "red", "not counted": "yellow"}


def soundness_lines(one: Soundness) -> Iterator[Line]:
    if one.problem:
        yield from problem_lines(one.problem, (f"✗ {flat(one.task)}: ", "red"))
    else:
        rest = "and pass with its solution" if one.has_solution else "but it has no solution to try them on"
        yield [("✓ ", "green"), flat(one.task), (f": its hidden checks fail at the start, {rest}", "dim")]


def attempt_line(one: Graded) -> Line:
    facts = [f"verdict {one.verdict}", passes(one.passes), duration(one.spent.seconds)] if one.verdict else []
    facts += [f"task {one.kept}"] if one.kept else []
    return [
        "    ",
        (one.grade, _STYLES[one.grade]),
        (f" ({', '.join(facts)}) " if facts else " ", "dim"),
        flat(one.reason),
    ]


def score_row(score: Score) -> Line:
    if score.rate is None or score.interval is None or score.seconds is None:
        return [score.agent, "0 of 0", *["unknown"] * (len(HEADINGS) - 2)]
    return [
        score.agent,
        f"{score.solved} of {score.counted}",
        f"{score.rate:.0%}",
        "{:.0%} to {:.0%}".format(*score.interval),
        (f"{score.falsely_passed} of {score.passed}", "red" if score.falsely_passed else ""),
        duration(score.seconds),
        "unknown" if score.tokens is None else f"{score.tokens:,}",
        "unknown" if score.cost is None else money(score.cost, score.currency),
    ]


def score_notes(
    scores: Sequence[Score], attempts: Sequence[Graded], checked: Sequence[Soundness], *, is_partial: bool
) -> Iterator[Line]:
    """What the table would be misread without."""
    if is_partial:
        yield [("The run was cut short. These are the attempts that were done.", "yellow")]
    if flawed := [one.task for one in checked if one.problem]:
        yield [(f"Left out, as they cannot tell good work from none: {flat(', '.join(flawed))}", "yellow")]
    for (agent, reason), times in Counter((one.agent, one.reason) for one in attempts if one.problem).items():
        yield [(f"Not counted, {count(times, 'attempt')} of {agent}: ", "yellow"), flat(reason)]
    covered = {
        frozenset(one.task for one in attempts if one.agent == each.agent and not one.problem) for each in scores
    }
    if len(covered - {frozenset()}) > 1:
        yield [("The agents were not counted on the same tasks, so their rates do not compare.", "yellow")]
    if most := max(score.tasks for score in scores):
        yield [(f"The interval rests on {count(most, 'task')}: repeats of one task do not narrow it.", "dim")]
        yield [("A false pass had the verdict `passed`, and failed the hidden checks.", "dim")]
        yield [("Time is the median of one attempt; tokens and cost are its mean.", "dim")]
