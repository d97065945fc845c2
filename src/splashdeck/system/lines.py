"""Cuts a byte stream into lines, up to a limit."""

import asyncio
import os
from collections.abc import AsyncIterator

from splashdeck.model.problems import usage
from splashdeck.system.lifetime import take_input

MAX_INPUT_LINE_MIB = 64


class LineTooLong(Exception):
    pass


async def line_batches(chunks: AsyncIterator[bytes], limit: int) -> AsyncIterator[list[bytes]]:
    """Yield the lines that each chunk completes. Only `\\n` ends one: U+2028 arrives raw inside JSON strings."""
    parts: list[bytes] = []
    size = 0
    async for chunk in chunks:
        first, *rest = chunk.split(b"\n")
        parts.append(first)
        size += len(first)
        if size > limit:
            raise LineTooLong
        if rest:
            lines = [b"".join(parts), *rest[:-1]]
            parts, size = [rest[-1]], len(rest[-1])
            yield lines
    if size:
        yield [b"".join(parts)]


async def input_lines() -> AsyncIterator[bytes]:
    """The messages of a client on standard input."""
    source = take_input()

    async def chunks() -> AsyncIterator[bytes]:
        # In a thread, since it may be a file, which no event loop can wait on.
        while chunk := await asyncio.to_thread(os.read, source, 1 << 20):
            yield chunk

    try:
        async for lines in line_batches(chunks(), MAX_INPUT_LINE_MIB << 20):
            for line in filter(bytes.strip, lines):
                yield line
    except LineTooLong:
        raise usage(f"A message is larger than {MAX_INPUT_LINE_MIB} MiB.", "Attach less.") from None
