"""The built-in agent, speaking ACP on its standard streams."""

import argparse
import asyncio
import contextlib
import importlib.util
import os
import signal
import sys

from splashdeck.system.lifetime import take_input
from splashdeck.system.pipes import streams_of
from splashdeck.system.signals import on_signals

_PR_SET_DUMPABLE = 4


def main() -> None:
    parser = argparse.ArgumentParser("splashdeck-agent", description=__doc__)
    parser.add_argument("--no-history", action="store_true", help="save no conversation")
    parser.add_argument("--unsafe", action="store_true", help="no sandbox, no limit on paths, and no asking")
    options = parser.parse_args()
    if options.unsafe and "SPLASHDECK_DEPTH" in os.environ:
        parser.error("--unsafe cannot come from config.toml or from an agent. Run: splashdeck exec --unsafe PROMPT")
    if sys.stdin.isatty():
        parser.error("this is for an ACP client to start. To talk to the agent, run: splashdeck --agent builtin")
    _keep_memory_private()
    _skip_the_schema()
    asyncio.run(_serve(keeps=not options.no_history, unsafe=options.unsafe))


def _keep_memory_private() -> None:
    """Or a command of the same user could read the keys, and write to the client, through /proc."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def _skip_the_schema() -> None:
    """The SDK's `__init__` builds several hundred pydantic models, which takes a second. Its connection needs none."""
    if "acp" in sys.modules or not ((spec := importlib.util.find_spec("acp")) and (loader := spec.loader)):
        return
    package = sys.modules["acp"] = importlib.util.module_from_spec(spec)

    def fill_in(name: str) -> object:
        """Whatever does ask for more gets the real package."""
        del package.__dict__["__getattr__"]
        loader.exec_module(package)
        return getattr(package, name)

    package.__dict__["__getattr__"] = fill_in


async def _serve(*, keeps: bool, unsafe: bool) -> None:
    from splashdeck.agent.server import Server

    # Nothing that a library prints, and no program that is started, may reach the protocol's streams.
    source, sink = take_input(), os.dup(1)
    os.dup2(2, 1)
    reader, writer = await streams_of(source, sink, 1 << 20)
    serving = asyncio.create_task(Server(reader, writer, dict(os.environ), keeps=keeps, unsafe=unsafe).serve())
    on_signals(serving.cancel, signal.SIGTERM, signal.SIGINT)
    with contextlib.suppress(asyncio.CancelledError):
        await serving
    os._exit(0)  # all is saved, and an import may still be running in a thread


if __name__ == "__main__":
    main()
