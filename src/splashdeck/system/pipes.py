"""Ordinary pipes in the event loop. Windows' loop cannot wait on one, so there a thread does."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Callable, Iterator

_CHUNK = 1 << 16

if sys.platform == "win32":
    import socket
    import threading

    async def streams_of(source: int, sink: int, limit: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        near, far = socket.socketpair()
        incoming, outgoing = os.fdopen(source, "rb", 0), os.fdopen(sink, "wb")

        def bring() -> None:
            with contextlib.suppress(OSError):
                while chunk := incoming.read(_CHUNK):
                    far.sendall(chunk)
            with contextlib.suppress(OSError):
                far.shutdown(socket.SHUT_WR)

        def carry() -> None:
            with contextlib.suppress(OSError), far, outgoing:
                while chunk := far.recv(_CHUNK):
                    outgoing.write(chunk)
                    outgoing.flush()

        for work in (bring, carry):
            threading.Thread(target=work, daemon=True).start()
        return await asyncio.open_connection(sock=near, limit=limit)

    @contextlib.contextmanager
    def listening(source: int, heard: Callable[[bytes], None]) -> Iterator[None]:
        loop, left = asyncio.get_running_loop(), threading.Event()

        def listen() -> None:
            # It closes the pipe itself: closing waits for a read that is under way.
            with contextlib.suppress(OSError, RuntimeError), os.fdopen(source, "rb", 0) as pipe:
                while not left.is_set():
                    loop.call_soon_threadsafe(tell, chunk := pipe.read(_CHUNK))
                    if not chunk:
                        return

        def tell(chunk: bytes) -> None:
            if not left.is_set():
                heard(chunk)

        threading.Thread(target=listen, daemon=True).start()
        try:
            yield
        finally:
            left.set()

else:

    async def streams_of(source: int, sink: int, limit: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """They own the two descriptors."""
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(limit)
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(source, "rb", 0))
        transport, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), os.fdopen(sink, "wb", 0)
        )
        return reader, asyncio.StreamWriter(transport, protocol, None, loop)

    @contextlib.contextmanager
    def listening(source: int, heard: Callable[[bytes], None]) -> Iterator[None]:
        """Tells of each chunk, and of the end with an empty one. Afterwards the descriptor is closed."""
        loop = asyncio.get_running_loop()

        def read() -> None:
            if not (chunk := os.read(source, _CHUNK)):
                loop.remove_reader(source)
            heard(chunk)

        loop.add_reader(source, read)
        try:
            yield
        finally:
            loop.remove_reader(source)
            os.close(source)
