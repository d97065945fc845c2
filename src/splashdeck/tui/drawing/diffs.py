"""A file's diff as lines: side by side where there is room, and otherwise unified."""

import re
from difflib import SequenceMatcher
from itertools import accumulate, zip_longest

from rich.text import Text

from splashdeck.model.diffs import FileDiff
from splashdeck.system import display
from splashdeck.system.spellings import below
from splashdeck.tui.drawing.patches import Line, facts_of, paired, read_patch
from splashdeck.tui.drawing.rows import Rows, joined
from splashdeck.tui.drawing.wrapping import TAB, breaks, cells, wrapped

SPLIT_WIDTH = 120
_STYLES = {"+": "green", "-": "red", " ": "", "@": "dim cyan", "\\": "dim italic"}
_WORDS = re.compile(r"\w+|\s+|.")
_LONGEST_COMPARED = 1000
_LEAST_SHARED = 0.35
"""Lines that share less are different lines, and marking their words would be noise."""


def diff_heading(diff: FileDiff, folder: str = "", *, exact: bool = False) -> Text:
    """The path, what became of the file, and the counts. It is not wrapped."""
    show = display.exact if exact else display.plain
    paths = (below(path, folder) if folder else path for path in (diff.old_path, diff.path) if path)
    name = show(" → ".join(dict.fromkeys(paths))).replace("\n", "␊")
    status = {"added": "  new", "deleted": "  deleted"}.get(diff.status, "")
    return Text.assemble((name, "bold"), (status, "dim"), counts(diff.added, diff.removed))


def counts(added: int, removed: int) -> Text:
    return Text.assemble(*((f" {sign}{n:,}", _STYLES[sign]) for sign, n in (("+", added), ("-", removed)) if n))


def draw_diff(diff: FileDiff, width: int, *, exact: bool = False, split: bool | None = None) -> Rows:
    """The patch, without a heading. Nothing is cut. `exact` is for approving, and shows invisible characters."""
    lines = read_patch(diff.patch, exact=exact)
    if split is None:
        split = width >= SPLIT_WIDTH and {"+", "-"} <= {line.sign for line in lines}
    digits = len(str(max((max(line.before, line.after) for line in lines), default=0) or ""))
    body = _split(lines, width, digits) if split else _unified(lines, width, digits)
    facts = [wrapped(Text(fact, "dim italic"), width) for fact in facts_of(diff)]
    more = wrapped(Text("… cut short here", "yellow"), width) if diff.clipped else []
    return joined((*facts, body, more)) if facts or more else body


def _unified(lines: list[Line], width: int, digits: int) -> Rows:
    signs = {line.sign for line in lines}
    sides = [side for side, sign in (("before", "-"), ("after", "+")) if signs & {sign, " "}]
    column = _Column(width, digits, sides)
    return Rows(map(column.height, lines), lambda at: column.draw(lines[at]))


def _split(lines: list[Line], width: int, digits: int) -> Rows:
    pairs, half = paired(lines), (width - 1) // 2
    whole, left, right = _Column(width, 0, []), _Column(half, digits, ["before"]), _Column(half, digits, ["after"])

    def height(old: Line | None, new: Line | None) -> int:
        return whole.height(old) if old and old.sign == "@" else max(left.height(old), right.height(new))

    def draw(at: int) -> list[Text]:
        old, new = pairs[at]
        if old and old.sign == "@":
            return whole.draw(old)
        rows = zip_longest(left.draw(old), right.draw(new), fillvalue=Text())
        return [Text.assemble(a, " " * (half - cells(a.plain)), ("│", "dim"), b) for a, b in rows]

    return Rows((height(*pair) for pair in pairs), draw)


class _Column:
    def __init__(self, width: int, digits: int, sides: list[str]) -> None:
        self._digits = digits
        self._sides = sides if digits and len(sides) * (digits + 1) < width // 2 else []
        self._margin = len(self._sides) * (digits + 1) + 2
        self._width = max(width, self._margin + 2)

    def height(self, line: Line | None) -> int:
        return len(breaks(line.text.expandtabs(TAB), self._width - self._margin, words=False)) if line else 0

    def draw(self, line: Line | None) -> list[Text]:
        if not line:
            return []
        style, sign = _STYLES[line.sign], line.sign if line.sign in "+-" else " "
        text = Text(line.text.expandtabs(TAB), style)
        for start, end in _changed_words(line):
            text.stylize("reverse", start, end)
        numbers = "".join(f"{getattr(line, side) or '':>{self._digits}} " for side in self._sides)
        first = Text.assemble((numbers, "dim"), (f"{sign} ", style))
        # A wrapped row has a mark of its own, so that its text cannot pass for another line of the patch.
        rest = Text.assemble(" " * len(numbers), ("↪ ", f"dim {style}"))
        return wrapped(text, self._width, first, rest, words=False)


def _changed_words(line: Line) -> list[tuple[int, int]]:
    if line.partner is None or max(len(line.text), len(line.partner)) > _LONGEST_COMPARED:
        return []
    added = line.sign == "+"
    texts = [text.expandtabs(TAB) for text in ((line.partner, line.text) if added else (line.text, line.partner))]
    old, new = (_WORDS.findall(text) for text in texts)
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    shared = sum(len("".join(old[block.a : block.a + block.size]).strip()) for block in blocks)
    if shared < _LEAST_SHARED * min(len(text.strip()) for text in texts):
        return []
    offsets = list(accumulate(map(len, new if added else old), initial=0))
    spans, at = [], 0
    for block in blocks:
        if block[added] > at:
            spans.append((offsets[at], offsets[block[added]]))
        at = block[added] + block.size
    return spans
