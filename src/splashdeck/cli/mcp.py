"""`mcp`."""

import asyncio
import os
import signal

from splashdeck.cli.invoke import DataDir
from splashdeck.cli.output import err
from splashdeck.system.paths import DataFolder


def mcp(*, data_dir: DataDir = None) -> int:
    """Serve delegation to an agent, as MCP on standard input and output."""
    # It has nothing to save, and Python would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if os.isatty(0):
        err.line(("This waits for an MCP client. `splashdeck setup` registers it with one.", "dim"))
    from splashdeck.mcp.server import serve

    asyncio.run(serve(DataFolder.find(data_dir)))
    return 0
