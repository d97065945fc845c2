"""Where a session can go back to, and how its conversation would then stand."""

from dataclasses import dataclass

from msgspec.structs import replace

from splashdeck.model.problems import usage
from splashdeck.model.rewind_words import BRIEF
from splashdeck.model.rewinds import Point, after_undo, joined, standing
from splashdeck.model.sessions import Rewind, Session, Span, Standing, TurnTrees
from splashdeck.model.transcript import Message
from splashdeck.model.words import title_from
from splashdeck.services.core import Core
from splashdeck.services.rewind.checkpoints import Checkpoint, Checkpoints
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.store.turns import turn_end, turn_prompts


@dataclass(frozen=True)
class Targets:
    """As of one moment."""

    session: Session
    last: int
    """Its latest entry."""
    prompts: dict[int, Message]
    checkpoints: dict[int, Checkpoint]

    @classmethod
    async def of(cls, core: Core, conversation: Conversation) -> "Targets":
        if conversation.transcript.live:
            await conversation.transcript.save()
        session, last = conversation.record.session, conversation.transcript.last_id
        prompts = {prompt.id: prompt for prompt in await turn_prompts(core.store.database, session.id)}
        return cls(session, last, prompts, await Checkpoints(core, session.id).all())

    def points(self) -> tuple[Point, ...]:
        points = [*map(self._of_prompt, self.prompts.values()), *map(_of_rewind, self.session.rewinds)]
        return tuple(sorted(points, key=lambda point: point.entry))

    def find(self, entry: int | None, *, undo: bool) -> Point:
        hint = f"To list the points, run: splashdeck sessions rewind {self.session.id}"
        if undo:
            for rewind in reversed(self.session.rewinds):
                if rewind.mark == entry or (entry is None and not rewind.undoes):
                    return _of_rewind(rewind)
            raise usage(f"There is no rewind to undo{f' at entry {entry}' if entry else ''}.", hint)
        if entry and entry > self.last:
            raise usage(f"The session has no entry {entry}.", hint)
        earlier = [id for id in self.prompts if id <= entry] if entry else self.standing(self.session.set_aside)
        if not earlier:
            raise usage(f"There is no prompt to go back to{f' at or before entry {entry}' if entry else ''}.", hint)
        return self._of_prompt(self.prompts[earlier[-1]])

    def rewind(self, mark: int) -> Rewind:
        return next(rewind for rewind in self.session.rewinds if rewind.mark == mark)

    def is_brief(self, entry: int) -> bool:
        first = next(iter(self.prompts.values()))
        return self.session.handed is not None and (first.id, first.origin) == (entry, "splashdeck")

    def standing(self, set_aside: tuple[Span, ...]) -> list[int]:
        return standing(self.prompts, set_aside)

    def set_aside_by(self, point: Point) -> tuple[Span, ...]:
        if point.undo and (before := self.rewind(point.entry).before):
            return after_undo(before.set_aside, point.entry, list(self.prompts), self.last)
        return joined([*self.session.set_aside, Span(point.entry, self.last)])

    async def standing_at(self, core: Core, point: Point) -> Standing:
        """Without the agent's memory, unless it undoes a rewind."""
        set_aside, session = self.set_aside_by(point), self.session
        if point.undo and (before := self.rewind(point.entry).before):
            present, opening = self.standing(session.set_aside), before.opening
            if opening in present and opening != session.opening:
                # That request has landed since, so the next commit is for the turns that come back.
                opening = next((id for id in self.standing(set_aside) if id not in present), None)
            return replace(before, set_aside=set_aside, opening=opening)
        opening = session.opening if session.opening and session.opening < point.entry else None
        if not (left := self.standing(set_aside)):
            return Standing(set_aside, opening)
        following = min(id for id in self.prompts if id > left[-1])
        end = await turn_end(core.store.database, session.id, left[-1], following)
        start, later = self.checkpoints.get(left[-1]), self.checkpoints.get(following)
        after = start and (start.after or (later and later.tree))
        trees = TurnTrees(start.tree, after) if start and start.tree and after else None
        return Standing(set_aside, opening, end.outcome if end else None, trees)

    def _of_prompt(self, prompt: Message) -> Point:
        point = self.checkpoints.get(prompt.id)
        text = title_from(prompt.text) or next((file.name for file in prompt.attachments), "")
        text = BRIEF if self.is_brief(prompt.id) else text
        stands = not (self.session.is_set_aside(prompt.id) or self.session.history.deleted)
        return Point(prompt.id, text, point.at if point else None, False, bool(point and point.tree), stands)


def _of_rewind(rewind: Rewind) -> Point:
    return Point(rewind.mark, rewind.text, rewind.at, True, rewind.swap is not None, rewind.before is not None)
