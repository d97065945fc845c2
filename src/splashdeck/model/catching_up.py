"""What an agent's replay holds that our transcript does not.

Our transcript is only ever added to. It holds what no replay has, such as permissions and notices, and snapshots,
cursors and links name its entries by id. A replay has no ids that last, so its turns are known by their words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from splashdeck.model.base import Record
from splashdeck.model.transcript import Entry, Message, Notice, ToolCall, TurnEnd

Standing = Literal["same", "behind", "ahead", "apart"]
"""Of our copy: it has all and no more, lacks something, has more than was replayed, or both."""


class CatchUp(Record, frozen=True):
    standing: Standing
    added: tuple[Entry, ...] = ()
    """To go after our last entry. They are not numbered yet."""
    mended: tuple[Entry, ...] = ()
    """Calls of ours that were still running when last seen, as they ended."""

    @property
    def count(self) -> int:
        """Without our own notices, which no replay has."""
        return sum(not isinstance(entry, Notice) for entry in self.added) + len(self.mended)


@dataclass(eq=False)
class _Turn:
    prompt: Message | None
    entries: list[Entry] = field(default_factory=list)
    said: str = ""
    """The agent's words. In our copy, the whole turn's, since agents replay a steering prompt where they like."""

    @property
    def asked(self) -> str:
        return _bare(self.prompt.text) if self.prompt else ""

    @property
    def is_expected(self) -> bool:
        """Whether a replay should have it. Agents leave out commands, steering and unanswered prompts."""
        return bool(self.said and self.prompt and self.prompt.origin != "steer" and not self.asked.startswith("/"))

    @property
    def is_whole(self) -> bool:
        """Whether Splashdeck saw it end."""
        return any(isinstance(entry, TurnEnd) and entry.outcome != "interrupted" for entry in self.entries)


def catch_up(ours: Sequence[Entry], theirs: Sequence[Entry], agent: str) -> CatchUp:
    own, told = _turns(ours), _turns(theirs)
    pairs = _pairs(own, told)
    known = set(pairs.values())
    last_known = max((place for place, turn in enumerate(told) if turn in pairs), default=-1)
    missing = [turn for turn in own if turn not in known and turn.is_expected]
    everything = "".join(turn.said for turn in own)
    grown: list[Entry] = []
    mended: list[Entry] = []
    earlier: list[Entry] = []
    later: list[Entry] = []
    for place, turn in enumerate(told):
        into = earlier if place < last_known else later
        if turn.prompt is None:
            into += _after_known(turn, everything)
        elif (twin := pairs.get(turn)) is None:
            into += [turn.prompt, *turn.entries]
        elif twin is own[-1]:
            grown, mended = _rest(twin, turn), list(_ended_calls(twin, turn))
        elif not _holds(twin, turn):
            into += [turn.prompt, *turn.entries]
    added = grown
    if earlier:
        added += [Notice(0, "info", f"From {agent}'s history: this took place before some of the above."), *earlier]
    if later and missing:
        gone = f"{len(missing)} of the turns above {'is' if len(missing) == 1 else 'are'} not in its replay"
        added += [Notice(0, "warning", f"From {agent}'s history. It may not remember everything: {gone}."), *later]
    elif later:
        added += [Notice(0, "info", f"From {agent}'s history: this took place outside Splashdeck."), *later]
    if added or mended:
        return CatchUp("apart" if missing else "behind", tuple(added), tuple(mended))
    return CatchUp("ahead" if missing else "same")


def _bare(text: str) -> str:
    return "".join(text.split())


def _words(entry: Entry) -> str:
    return _bare(entry.text) if isinstance(entry, Message) and entry.role == "agent" else ""


def _turns(entries: Sequence[Entry]) -> list[_Turn]:
    wholes: list[list[_Turn]] = [[_Turn(None)]]
    for entry in entries:
        if not (isinstance(entry, Message) and entry.role == "user"):
            wholes[-1][-1].entries.append(entry)
        elif entry.origin == "steer":
            wholes[-1].append(_Turn(entry))
        else:
            wholes.append([_Turn(entry)])
    for parts in wholes:
        said = "".join(_words(entry) for part in parts for entry in part.entries)
        for part in parts:
            part.said = said
    return [part for parts in wholes for part in parts if part.prompt or part.entries]


def _holds(ours: _Turn, theirs: _Turn) -> bool:
    return all(_words(entry) in ours.said for entry in theirs.entries)


def _begins(ours: _Turn, theirs: _Turn) -> bool:
    return theirs.said.startswith(ours.said)


def _is_same(ours: _Turn, theirs: _Turn) -> bool:
    return ours.said == theirs.said


def _pairs(own: list[_Turn], told: list[_Turn]) -> dict[_Turn, _Turn]:
    """Our turn for each of theirs, the surest first. Order cannot decide, since late finds are added at the end."""
    by_prompt: defaultdict[str, list[_Turn]] = defaultdict(list)
    for turn in own:
        if turn.prompt:
            by_prompt[turn.asked].append(turn)
    # Agents add attachments and mentions to such a prompt, and expand a command.
    reworded = [t for t in own if (p := t.prompt) and (p.attachments or "@" in p.text or t.asked.startswith("/"))]
    pairs: dict[_Turn, _Turn] = {}
    taken: set[_Turn] = set()
    for fits in (_is_same, _holds, _begins):
        for turn in (turn for turn in told if turn.prompt and turn not in pairs):
            asked = turn.asked
            alike = [t for t in reworded if asked.startswith(t.asked) or (t.said and _is_same(t, turn))]
            if twin := next((t for t in (*by_prompt[asked], *alike) if t not in taken and fits(t, turn)), None):
                pairs[turn] = twin
                taken.add(twin)
    return pairs


def _after_known(turn: _Turn, everything: str) -> list[Entry]:
    """Of a replay that begins with no prompt, what follows the last message that we have."""
    spoken = [(place, words in everything) for place, entry in enumerate(turn.entries) if (words := _words(entry))]
    if all(is_known for _, is_known in spoken):
        return []
    return turn.entries[max((place + 1 for place, is_known in spoken if is_known), default=0) :]


def _rest(ours: _Turn, theirs: _Turn) -> list[Entry]:
    """How our last turn went on."""
    if not _begins(ours, theirs) or (ours.is_whole and _is_same(ours, theirs)):
        return []
    rest, left = list(theirs.entries), len(ours.said)
    while left:
        entry = rest.pop(0)
        if len(_words(entry)) > left and isinstance(entry, Message):
            places = [place for place, sign in enumerate(entry.text) if not sign.isspace()]
            return [replace(entry, text=entry.text[places[left] :]), *rest]
        left -= len(_words(entry))
    spoken = max((place + 1 for place, entry in enumerate(ours.entries) if _words(entry)), default=0)
    for entry in ours.entries[spoken:]:
        if rest and type(rest[0]) is type(entry) and not _words(rest[0]):
            rest.pop(0)
    return rest


def _ended_calls(ours: _Turn, theirs: _Turn) -> Iterator[Entry]:
    if not ours.is_whole:
        own, told = ([entry for entry in turn.entries if isinstance(entry, ToolCall)] for turn in (ours, theirs))
        for old, new in zip(own, told, strict=False):
            if old.status == "cancelled" != new.status and (old.title, old.command) == (new.title, new.command):
                yield replace(new, id=old.id, output=new.output or old.output)
