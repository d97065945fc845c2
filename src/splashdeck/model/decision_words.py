"""Scores and decisions in plain words."""

from collections.abc import Iterator, Sequence

from splashdeck.model.casting import hand_in_words
from splashdeck.model.decisions import Action, Advised, Decided, PassReport, Score
from splashdeck.model.evidence import Continued, Evidence
from splashdeck.model.words import count, money

_ACTIONS: dict[Action, str] = {
    "continue": "Go on",
    "revise": "Go on, with a warning",
    "escalate": "Hand it to another worker",
    "restore": "Go on",
    "analyse": "Get a fresh analysis",
    "ask": "Ask you",
    "stop": "Stop",
}


def score_in_words(score: Score) -> str:
    parts = []
    if total := score.passing + score.failing:
        parts.append(f"{score.passing:,} of {count(total, 'test')} passed")
    if score.lost:
        parts.append(f"{count(score.lost, 'test')} of the base did not run")
    if score.checks and not (score.checks == 1 and score.failing):
        parts.append(f"{count(score.checks, 'check')} failed")
    if score.facts:
        parts.append(f"{count(score.facts, 'acceptance fact')} did not hold")
    if score.hidden:
        parts.append("a hidden check failed")
    parts += [count(number, f"new {severity} finding") for severity, number in score.flaws.items()]
    if score.objections:
        parts.append(count(score.objections, "objection"))
    return ", ".join(parts) or "no check failed"


def action_in_words(decided: Decided) -> str:
    action = "Finish" if decided.rule == "done" else _ACTIONS[decided.action]
    return f"Put back pass {decided.restored.number}, and {action.lower()}" if decided.restored else action


def decision_in_words(decided: Decided) -> tuple[str, str]:
    """A sentence, and its detail."""
    scored = f"Pass {decided.number} scored {decided.score.points}: {_facts(decided)}."
    if decided.rule == "done":
        return scored, ""
    kept = f"The files of pass {decided.number} are kept as {decided.restored.kept}" if decided.restored else ""
    return f"{scored} {decided.reason} Decision: {action_in_words(decided).lower()}.", kept


def advice_in_words(advised: Advised) -> tuple[str, str]:
    if advised.by is None:
        return "You answered." if advised.text else "You gave no guidance.", advised.text
    who = hand_in_words(advised.by)
    if advised.problem:
        return f"{who} gave no analysis.", advised.problem
    used = [f"{advised.seconds:,.1f} s", *([f"{advised.tokens:,} tokens"] if advised.tokens else [])]
    used += [money(advised.cost, advised.currency)] if advised.cost else []
    return f"{who} analysed the work, in session {advised.session} ({', '.join(used)}).", advised.text


def told(piece: Decided | Advised) -> tuple[str, str]:
    return decision_in_words(piece) if isinstance(piece, Decided) else advice_in_words(piece)


def pass_reports(evidence: Sequence[Evidence]) -> tuple[PassReport, ...]:
    """Of the passes since the limits were last renewed, which is when their numbers begin again."""
    decisions: dict[int, Decided] = {}
    advice: dict[int, Advised] = {}
    for piece in evidence:
        match piece:
            case Continued(renews=True) if piece.prompt:
                decisions, advice = {}, {}
            case Decided():
                decisions[piece.number] = piece
            case Advised():
                advice[piece.number] = piece
    return tuple(_reports(list(decisions.values()), advice))


def _reports(decisions: Sequence[Decided], advice: dict[int, Advised]) -> Iterator[PassReport]:
    for before, one in zip((None, *decisions), decisions, strict=False):
        yield PassReport(
            one.number,
            one.score.points,
            one.score.points - before.score.points if before else None,
            _facts(one),
            one.rule,
            action_in_words(one),
            one.reason,
            one.number == (decisions[-1].restored or decisions[-1]).number,
            *(advice_in_words(advice[one.number]) if one.number in advice else ("", "")),
            one.restored.kept if one.restored else "",
        )


def _facts(decided: Decided) -> str:
    sure = "" if decided.confidence is None else f"; the agent was {decided.confidence}% sure"
    return score_in_words(decided.score) + sure
