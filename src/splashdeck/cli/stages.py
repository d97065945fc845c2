"""The flags that shape a task's pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, get_args

from cyclopts import Parameter

from splashdeck.cli.offers import agent_ids
from splashdeck.model.problems import usage
from splashdeck.model.stages import Cast, Fact, Hand, Pipeline, Role, Tier

_ROLES: tuple[str, ...] = get_args(Role)
_CHECKED_BY = "=>"

Critic = Annotated[
    str | None, Parameter(metavar="AGENT", completer=agent_ids, help="Who reads the plan, as AGENT[:MODEL].")
]


@Parameter(name="*")
@dataclass(frozen=True)
class StageFlags:
    tier: Annotated[
        Tier | None,
        Parameter(
            help="How many stages of checking and review the work gets, at least. Its request and diff can raise it."
        ),
    ] = None
    model: Annotated[
        str | None, Parameter(metavar="MODEL", help="The writer's model, by the agent's own name for it.")
    ] = None
    stage: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="ROLE=AGENT", help=f"ROLE=AGENT[:MODEL] or ROLE=:MODEL, for {', '.join(_ROLES)}. Repeat for more."
        ),
    ] = ()
    accept: Annotated[
        tuple[str, ...],
        Parameter(
            metavar="FACT",
            help=f"What is true once the work is done, as 'FACT {_CHECKED_BY} COMMAND'. Repeat for more.",
        ),
    ] = ()


def pipeline_of(flags: StageFlags | None, agents: Sequence[str | None] = ()) -> Pipeline:
    """`agents` are those that --agent names."""
    flags, hands = flags or StageFlags(), dict[str, Hand]()
    for role, hand in map(_role_and_hand, flags.stage):
        if hands.setdefault(role, hand) != hand:
            raise usage(f"--stage gives {role} twice.", "Leave one out.")
    writer, named = hands.get("write", Hand()), {agent for agent in agents if agent}
    if flags.model is not None and not flags.model.strip():
        raise usage("--model is empty.", "Name a model, or leave it out.")
    if flags.model and writer.model not in ("", flags.model):
        raise usage("--model and --stage write name different models.", "Leave one out.")
    if writer.agent and named - {writer.agent}:
        raise usage("--agent and --stage write name different agents.", "Leave one out.")
    if model := (flags.model or writer.model).strip():
        hands["write"] = Hand(writer.agent or next(iter(named), ""), model)
    return Pipeline(flags.tier or "trivial", Cast(**hands), tuple(map(_fact, flags.accept)))


def hand_of(given: str | None) -> Hand:
    agent, _, model = (given or "").partition(":")
    return Hand(agent.strip(), model.strip())


def _role_and_hand(given: str) -> tuple[str, Hand]:
    role, _, who = given.partition("=")
    role, hand = role.strip().replace("-", "_"), hand_of(who)
    if role not in _ROLES:
        raise usage(f"--stage {given!r} names no role.", f"Write ROLE=AGENT[:MODEL], with one of: {', '.join(_ROLES)}")
    if hand == Hand():
        raise usage(f"--stage {given!r} names no agent or model.", f"Write {role}=AGENT, =AGENT:MODEL or =:MODEL.")
    return role, hand


def _fact(given: str) -> Fact:
    statement, marked, command = (part.strip() for part in given.partition(_CHECKED_BY))
    if marked and not command:
        raise usage(f"--accept {given!r} has no command after {_CHECKED_BY}.", f"Give one, or leave out {_CHECKED_BY}.")
    return Fact(statement or command, command)
