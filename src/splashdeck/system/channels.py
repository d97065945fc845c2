"""Many streams of messages over one stream of bytes, for the link to a host. It knows no transport.

A side sends only what the other has made room for, channel by channel. So a reader that stalls holds up no other, and
what waits for it is bounded. A peer that breaks any rule ends the link.
"""

import asyncio
import struct
from collections import deque
from collections.abc import Callable
from enum import IntEnum

from splashdeck.system.jsonrpc import Closed

HEADER = struct.Struct("!BII")
"""A kind, a channel, and the length of the piece that follows or the room that is given."""
PIECE_BYTES = 64 * 1024
WINDOW_BYTES = 1024 * 1024
_UPKEEP_BYTES = 64
"""Counted for each piece, so that empty ones use up room too."""


class Kind(IntEnum):
    OPEN = 1
    MORE = 2
    LAST = 3
    ROOM = 4
    CLOSE = 5
    PING = 6


class Junk(Exception):
    """The other side broke the rules. The text says with what."""


class Channel:
    """For one sender and one receiver at a time."""

    def __init__(self, number: int, write: Callable[[bytes], None], forget: Callable[[], object]) -> None:
        self._number, self._write, self._forget = number, write, forget
        self._pieces: deque[tuple[bytes, bool]] = deque()
        self._their_room = self._our_room = WINDOW_BYTES
        self._freed = 0
        self._readable, self._writable = asyncio.Event(), asyncio.Event()
        self._is_over = False

    async def send(self, message: bytes) -> None:
        for start in range(0, len(message) or 1, PIECE_BYTES):
            piece = message[start : start + PIECE_BYTES]
            while self._their_room < len(piece) + _UPKEEP_BYTES and not self._is_over:
                self._writable.clear()
                await self._writable.wait()
            if self._is_over:
                raise Closed
            self._their_room -= len(piece) + _UPKEEP_BYTES
            kind = Kind.MORE if start + PIECE_BYTES < len(message) else Kind.LAST
            self._write(HEADER.pack(kind, self._number, len(piece)) + piece)

    async def receive(self, most: int) -> bytes:
        """The next message. What came before the channel closed is still given."""
        message, is_whole = bytearray(), False
        while not is_whole:
            while not self._pieces:
                if self._is_over:
                    raise Closed
                self._readable.clear()
                await self._readable.wait()
            piece, is_whole = self._pieces.popleft()
            if len(message) + len(piece) > most:
                raise Junk(f"a message of more than {most:,} bytes")
            message += piece
            self._free(len(piece) + _UPKEEP_BYTES)
        return bytes(message)

    def close(self) -> None:
        if not self._is_over:
            self._write(HEADER.pack(Kind.CLOSE, self._number, 0))
            self.end()

    def end(self) -> None:
        """Without a word to the other side."""
        self._is_over = True
        self._forget()
        self._readable.set()
        self._writable.set()

    def take(self, piece: bytes, *, is_last: bool) -> None:
        self._our_room -= len(piece) + _UPKEEP_BYTES
        if self._our_room < 0:
            raise Junk("more than there was room for")
        self._pieces.append((piece, is_last))
        self._readable.set()

    def widen(self, room: int) -> None:
        self._their_room += room
        if self._their_room > WINDOW_BYTES:
            raise Junk("room for more than it was sent")
        self._writable.set()

    def _free(self, room: int) -> None:
        self._freed += room
        if self._freed >= WINDOW_BYTES // 4 and not self._is_over:
            self._write(HEADER.pack(Kind.ROOM, self._number, self._freed))
            self._our_room, self._freed = self._our_room + self._freed, 0


class Channels:
    def __init__(self, write: Callable[[bytes], None], on_open: Callable[[Channel], object] | None = None) -> None:
        """The side with `on_open` answers pings and takes channels. Only the other one opens any."""
        self._write, self._on_open = write, on_open
        self._open: dict[int, Channel] = {}
        self._count = 0
        self._unread = bytearray()
        self._is_over = False

    def open(self) -> Channel:
        if self._is_over:
            raise Closed
        self._count += 1
        self._write(HEADER.pack(Kind.OPEN, self._count, 0))
        return self._add(self._count)

    def ping(self) -> None:
        self._write(HEADER.pack(Kind.PING, 0, 0))

    def end(self) -> None:
        self._is_over = True
        for channel in tuple(self._open.values()):
            channel.end()

    def feed(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= HEADER.size:
            kind, number, size = HEADER.unpack_from(unread)
            length = size if kind in (Kind.MORE, Kind.LAST) else 0
            if length > PIECE_BYTES or not Kind.OPEN <= kind <= Kind.PING:
                raise Junk(f"{bytes(unread[:60])!r}")
            if len(unread) < (end := HEADER.size + length):
                return
            piece = bytes(unread[HEADER.size : end])
            del unread[:end]
            self._handle(kind, number, size, piece)

    def _handle(self, kind: int, number: int, size: int, piece: bytes) -> None:
        if kind == Kind.OPEN:
            if not self._on_open:
                raise Junk("a connection of its own")
            self._on_open(self._add(number))
        elif kind == Kind.PING:
            if self._on_open:
                self.ping()
        elif (channel := self._open.get(number)) is None:
            return  # it crossed our CLOSE
        elif kind == Kind.CLOSE:
            channel.end()
        elif kind == Kind.ROOM:
            channel.widen(size)
        else:
            channel.take(piece, is_last=kind == Kind.LAST)

    def _add(self, number: int) -> Channel:
        self._open[number] = Channel(number, self._write, lambda: self._open.pop(number, None))
        return self._open[number]
