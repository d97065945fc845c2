"""What the event loop hears of: signals, pipes and folders."""

import asyncio
import os
import signal

from splashdeck.services.files.notifiers import WholeTrees
from splashdeck.system import pipes, signals


async def test_a_signal_is_heard_in_the_loop():
    heard, usual = asyncio.Event(), signal.getsignal(signal.SIGTERM)
    signals.on_signals(heard.set, signal.SIGTERM)
    try:
        signal.raise_signal(signal.SIGTERM)
        await heard.wait()
    finally:
        signals.off_signals(signal.SIGTERM)
    assert signal.signal(signal.SIGTERM, usual) == signal.SIG_DFL


async def test_more_than_a_pipe_holds_passes_through_unchanged():
    sent, got = (bytes(range(256)) + b"\r\n") * 2000, asyncio.Queue()
    (source, feed), (drain, sink) = os.pipe(), os.pipe()
    reader, writer = await pipes.streams_of(source, sink, 1 << 16)

    def write():
        with os.fdopen(feed, "wb") as file:
            file.write(sent)

    with pipes.listening(drain, got.put_nowait):
        passed, _ = await asyncio.gather(reader.read(), asyncio.to_thread(write))
        writer.write(passed)
        writer.close()
        chunks = []
        while chunk := await got.get():
            chunks.append(chunk)
    assert b"".join(chunks) == sent


async def test_without_inotify_only_the_added_folders_are_heard_of(tmp_path):
    (top := tmp_path.resolve()).joinpath("ignored").mkdir()
    heard = set()
    notifier = WholeTrees([top], lambda path, _: heard.add(path))
    notifier.add(top)
    while top / "seen" not in heard:  # it gives no word of when it begins to listen
        for name in ("ignored/unseen", "seen"):
            (top / name).write_bytes(b"x")
        await asyncio.sleep(0.2)
    notifier.close()
    await notifier._task
    assert heard - {top / "ignored"} == {top / "seen"}
