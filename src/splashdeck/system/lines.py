"""Cuts a byte stream into lines, up to a limit."""

from collections.abc import AsyncIterator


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
