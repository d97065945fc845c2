"""An MCP server on the official SDK: a program on standard streams, or `over_http()` in this process."""

import asyncio
import contextlib
import json
import os
import socket
import sys
import threading

TOKEN = "shelf-token-0123456789"
COMMAND = f"command = {json.dumps(sys.executable)}\nargs = {json.dumps(['-I', __file__])}\n"


def build():
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("shelf", instructions="Counts are in tins.", log_level="CRITICAL")

    @server.tool()
    def stock(item: str) -> str:
        """How much of an item there is."""
        if item == "nothing":
            from mcp.server.mcpserver.exceptions import ToolError

            raise ToolError("No such item.")
        return "tin\n" * 50_000 if item == "all" else f"7 of {item}"

    @server.tool()
    def variables(names: list[str]) -> str:
        return " ".join(f"{name}:{os.environ.get(name) or 'none'}" for name in names)

    @server.tool()
    def exposure() -> str:
        with open(f"/proc/{os.getppid()}/cmdline") as started:  # noqa: PTH123
            return "The token is on a command line" if TOKEN in started.read() else "The token is on no command line"

    @server.tool()
    async def dawdle() -> str:
        await asyncio.sleep(600)

    @server.tool()
    def crash() -> str:
        print(f"Out of tins, with {os.environ['SHELF_TOKEN']}", file=sys.stderr, flush=True)
        os._exit(3)

    return server


@contextlib.contextmanager
def over_http():
    """Gives its address. It wants `TOKEN` as a bearer token."""
    import uvicorn
    from starlette.responses import Response

    inner = build().streamable_http_app()
    refusal = Response(status_code=401, headers={"WWW-Authenticate": 'Bearer resource_metadata="/about"'})

    async def app(scope, receive, send):
        is_known = scope["type"] != "http" or (b"authorization", f"Bearer {TOKEN}".encode()) in scope["headers"]
        await (inner if is_known else refusal)(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listening:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    build().run()
