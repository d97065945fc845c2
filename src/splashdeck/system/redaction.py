"""The one redactor. Text passes through it before it is stored or sent, whole or as a stream."""

import copy
import functools
import json
import re
import threading
from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin
from urllib.parse import quote

import msgspec

from splashdeck.model.base import IDENTIFIERS
from splashdeck.system.secret_shapes import LONGEST_LEAD, MIN_VALUE, UNFINISHED, is_secret_variable, shaped_spans

T = TypeVar("T")
Span = tuple[int, int]

MASK = "[redacted]"
_LONGEST_SECRET = 16 * 1024
_SHORT, _MOST_CLEAN = 256, 512
_HARMLESS = 4
"""A held piece shorter than this gives nothing away."""
_TELLING = 12
"""A piece this long that begins a known value is taken for that value, cut short."""
_KEY_BEGINS, _KEY_LINES = "-----BEGIN PRIVATE KEY-----", 200
_KEY_ENDS = re.compile(r"(?:(?!-----BEGIN )[\s\S])*?-----END [A-Z ]{0,20}PRIVATE KEY")
_LINE = re.compile(".+")
_learning = threading.Lock()
"""Keys are found in threads."""


class Redactor:
    def __init__(self) -> None:
        self._values: frozenset[str] = frozenset()
        self._clean: set[str] = set()
        """Short texts with no secret in them. A record is redacted whole at each change, so most come again."""

    def learn(self, env: Mapping[str, str]) -> None:
        """Remember the values of secret-named variables, in the spellings that they take in output."""
        found = set()
        for name, value in env.items():
            if is_secret_variable(name, value):
                lines = [line.strip() for line in value.split("\n") if len(line) >= 2 * MIN_VALUE]
                for text in filter(lambda text: len(text) >= MIN_VALUE, (value.strip(), *lines)):
                    found |= {text, json.dumps(text)[1:-1], quote(text, safe="", errors="replace")}
        with _learning:
            if not found <= self._values:
                self._values |= found
                self._clean = set()

    def text(self, text: str) -> str:
        # Taken first: what is found clean while a secret is being learnt goes into the set that is dropped.
        clean, is_short = self._clean, len(text) <= _SHORT
        if len(text) < MIN_VALUE or (is_short and text in clean):
            return text
        if spans := self.spans(text):
            return _masked(text, spans, 0, len(text))
        if is_short:
            if len(clean) >= _MOST_CLEAN:
                clean.clear()
            clean.add(text)
        return text

    def lines(self, lines: list[str]) -> list[str]:
        """As many as were given. They are an excerpt, so they may begin inside a private key."""
        text = "\n".join([_KEY_BEGINS if _KEY_ENDS.match("\n".join(lines[:_KEY_LINES])) else "", *lines])
        spans = [line.span() for start, end in self.spans(text) for line in _LINE.finditer(text, start, end)]
        return _masked(text, spans, 0, len(text)).split("\n")[1:] if lines else []

    def record(self, value: T) -> T:
        """Redact the text in a record. Its states and identifiers stay, since the program goes by them."""
        return self._walk(value)  # type: ignore[no-any-return]

    def field(self, record: type[msgspec.Struct], name: str, value: T) -> T:
        return value if name in _verbatim_fields(record) else self.record(value)

    def _walk(self, value: Any) -> Any:
        match value:
            case str():
                return self.text(value)
            case tuple():
                return tuple(self._walk(item) for item in value)
            case msgspec.Struct():
                kind = type(value)
                return kind(**{name: self.field(kind, name, getattr(value, name)) for name in kind.__struct_fields__})
            case _:
                return value

    def spans(self, text: str) -> list[Span]:
        """Where the secrets are: in order, and with those that touch joined."""
        found = list(shaped_spans(text))
        found += [(start, start + len(value)) for value in self._values for start in _places(value, text)]
        joined: list[Span] = []
        for start, end in sorted(found):
            if joined and start <= joined[-1][1]:
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            else:
                joined.append((start, end))
        return joined

    def value_start(self, text: str) -> int:
        """The earliest place from which the rest of the text is the beginning of a known value."""
        starts = (
            start
            for value in self._values
            for start in _places(value[0], text, max(len(text) - len(value) + 1, 0))
            if value.startswith(text[start:])
        )
        return min(starts, default=len(text))


class Stream:
    """Redacts text that comes in pieces. The result does not depend on where it was cut."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._buffer = ""
        self._shown = 0
        """How much of the buffer has been given out already, and is kept only as context."""
        self._needed = 0
        """Where the first unfinished secret's lead begins."""
        self._ends_masked = False
        """What was given out ends inside a secret, so the rest of that needs no second mask."""

    def successor(self) -> "Stream":
        """A stream for text that may go on from this one's."""
        successor = copy.copy(self)
        successor.close()
        successor._ends_masked = False
        return successor

    @property
    def holds_text(self) -> bool:
        return self._shown < len(self._buffer)

    def feed(self, text: str) -> str:
        """Return what is now known to be safe."""
        buffer = self._buffer = self._buffer + text
        window = max(len(buffer) - _LONGEST_SECRET, 0)
        unfinished = [match for pattern in UNFINISHED if (match := pattern.search(buffer, window))]
        self._needed = min((match.start() for match in unfinished), default=len(buffer))
        cut = min([self._redactor.value_start(buffer), *(match.start(1) for match in unfinished)])
        spans = self._redactor.spans(buffer)
        cut = next((start for start, end in spans if start < cut <= end and start >= window), cut)
        return self._give(spans, cut)

    def pause(self) -> str:
        """The stream has gone quiet: give out the held text if it is too short to matter."""
        return self.close() if len(self._buffer) - self._shown < _HARMLESS else ""

    def close(self) -> str:
        """Give out the rest. Should more follow after all, a secret that spans the gap still loses its remainder."""
        spans, end = self._redactor.spans(self._buffer), len(self._buffer)
        if end - (start := self._redactor.value_start(self._buffer)) >= _TELLING:
            start = min([start, *(span[0] for span in spans if span[1] >= start)])
            spans = [*(span for span in spans if span[1] < start), (start, end)]
        return self._give(spans, end)

    def _give(self, spans: list[Span], cut: int) -> str:
        cut = max(cut, self._shown)
        given = _masked(self._buffer, spans, self._shown, cut)
        if self._ends_masked and any(start < self._shown < end for start, end in spans):
            given = given.removeprefix(MASK)
        secret = next((start for start, end in spans if start < cut <= end), None)
        if cut > self._shown:
            self._ends_masked = secret is not None
        keep = min(max((cut if secret is None else secret) - LONGEST_LEAD, 0), self._needed)
        self._buffer, self._shown, self._needed = self._buffer[keep:], cut - keep, self._needed - keep
        return given


@functools.cache
def _verbatim_fields(record: type[msgspec.Struct]) -> frozenset[str]:
    def is_literal(annotation: Any) -> bool:
        origins: list[object] = [get_origin(member) for member in (annotation, *get_args(annotation))]
        return Literal in origins

    return IDENTIFIERS | {field.name for field in msgspec.structs.fields(record) if is_literal(field.type)}


def _places(part: str, text: str, start: int = 0) -> Iterator[int]:
    while (start := text.find(part, start)) >= 0:
        yield start
        start += 1


def _masked(text: str, spans: list[Span], start: int, end: int) -> str:
    parts = []
    for span_start, span_end in spans:
        if span_end > start and span_start < end and start < end:
            parts += [text[start:span_start], MASK]
            start = span_end
    return "".join([*parts, text[start:end]])
