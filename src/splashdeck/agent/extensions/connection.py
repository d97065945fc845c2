"""One MCP server, through the official SDK's client."""

import asyncio
import base64
import contextlib
import json
import logging
import os
from collections.abc import Callable, Mapping
from typing import Any

import httpx2
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.client._transport import Transport
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from splashdeck import __version__
from splashdeck.agent.context import Context
from splashdeck.agent.entries import Picture
from splashdeck.agent.tools.base import MAX_IMAGE_BYTES, Output, Progress, ToolError
from splashdeck.model.attachments import image_type
from splashdeck.model.extensions import Server
from splashdeck.model.problems import DeckError, failed
from splashdeck.system.display import without_colours
from splashdeck.system.pipes import listening

START_SECONDS, CALL_SECONDS = 60, 600
_MOST_TOOLS = 500
_MOST_IMAGES = 4
_KEPT_BYTES, _SHOWN_LINES = 4096, 5

# They quote what a server sent, and its address, either of which may hold a secret.
for _name in ("mcp", "client"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


class Connection:
    def __init__(self, server: Server, env: Mapping[str, str], context: Context) -> None:
        self._server, self._env, self._context = server, env, context
        self.tools: list[types.Tool] = []
        self.instructions = ""
        self.has_served = False
        self._client: Client | None = None
        self._look_again = asyncio.Event()
        """Its tools have changed, or it may have died."""
        self._errors = b""
        self._response: httpx2.Response | None = None

    async def serve(self, on_ready: Callable[[], None]) -> None:
        """Until it is cancelled, or raises a `DeckError`. The SDK must be entered and left in one task."""
        try:
            async with contextlib.AsyncExitStack() as stack, asyncio.timeout(START_SECONDS) as limit:
                client = await stack.enter_async_context(await self._new_client(stack))
                self._client, self.instructions = client, client.instructions or ""
                while True:
                    self.tools, self.has_served = await _tools_of(client), True
                    limit.reschedule(None)
                    on_ready()
                    await self._look_again.wait()
                    self._look_again.clear()
                    limit.reschedule(asyncio.get_running_loop().time() + START_SECONDS)
        except Exception as error:
            raise self._explained(error) from None
        finally:
            self._client, self.tools = None, []

    async def call(self, tool: str, arguments: dict[str, Any], show: Progress) -> Output:
        name, seconds = self._server.name, self._server.seconds or CALL_SECONDS

        async def advanced(progress: float, total: float | None, message: str | None) -> None:
            show(f"{message}\n" if message else "")

        if self._client is None:
            raise ToolError(f"The MCP server {name} has stopped.")
        try:
            async with asyncio.timeout(seconds):
                return _output(await self._client.call_tool(tool, arguments, progress_callback=advanced))
        except TimeoutError:
            raise ToolError(f"{name} gave no answer in {seconds:g} s. The call may have taken effect.") from None
        except ConnectionClosedError:
            self._look_again.set()
            raise ToolError(f"The MCP server {name} stopped during the call, which may have taken effect.") from None
        except (MCPError, RuntimeError, ValueError) as error:
            self._look_again.set()
            raise ToolError(
                self._context.redactor.text(f"The MCP server {name} failed: {error}")[:_KEPT_BYTES]
            ) from None

    async def _new_client(self, stack: contextlib.AsyncExitStack) -> Client:
        return Client(
            await self._transport(stack),
            client_info=types.Implementation(name="splashdeck", version=__version__),
            message_handler=self._told,
            elicitation_callback=self._asked if self._context.client.takes_questions else None,
            elicitation_capabilities=types.ElicitationCapability() if self._context.client.takes_questions else None,
            mode="legacy" if self._server.sse else "auto",
            cache=None,
        )

    async def _transport(self, stack: contextlib.AsyncExitStack) -> Transport:
        server = self._server
        if server.sse:
            return sse_client(server.url, server.headers, START_SECONDS)
        if server.url:
            timeout, hooks = httpx2.Timeout(START_SECONDS, read=None), {"response": [self._answered]}
            http = httpx2.AsyncClient(headers=server.headers, timeout=timeout, event_hooks=hooks)
            return streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
        return self._program()

    @contextlib.asynccontextmanager
    async def _program(self) -> Any:
        """Its standard error goes to no log. The end of it is kept, to explain a failure."""
        server, (source, sink) = self._server, os.pipe()
        env = {**self._env, **server.env}
        start = StdioServerParameters(command=server.command, args=list(server.args), env=env, cwd=self._context.folder)

        def heard(chunk: bytes) -> None:
            if chunk:
                self._errors += chunk
                if len(self._errors) > _KEPT_BYTES:
                    # Whole lines only: half of a secret would get past the redactor.
                    self._errors = self._errors[-_KEPT_BYTES:].partition(b"\n")[2]
            else:
                self._look_again.set()

        with listening(source, heard), os.fdopen(sink, "w", encoding="utf-8") as errors:
            async with stdio_client(start, errors) as streams:
                errors.close()
                yield streams

    async def _answered(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._response = response

    async def _told(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._look_again.set()

    async def _asked(self, context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        schema = params.requested_schema if isinstance(params, types.ElicitRequestFormParams) else None
        answers = await self._context.client.ask(f"{self._server.name}: {params.message}", schema) if schema else None
        return types.ElicitResult(action="decline" if answers is None else "accept", content=answers)

    def _explained(self, error: BaseException) -> DeckError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        said = "\n".join(without_colours(self._errors.decode(errors="replace")).strip().split("\n")[-_SHOWN_LINES:])
        response = error.response if isinstance(error, httpx2.HTTPStatusError) else self._response
        if response is not None and (refusal := _refusal(response)):
            return refusal
        if isinstance(error, TimeoutError):
            return failed(f"It gave no answer in {START_SECONDS} s.", detail=said)
        if self._server.url and isinstance(error, httpx2.HTTPError | ConnectionClosedError):
            return failed(f"It cannot be reached ({type(error).__name__}).", "Check its url, and that it is running.")
        if isinstance(error, ConnectionClosedError):
            return failed("Its program has ended.", "Try its command by itself.", said)
        cause = self._context.redactor.text(str(error)).partition("\n")[0][:300]
        return failed(f"{type(error).__name__}: {cause}", detail=said)


def _refusal(response: httpx2.Response) -> DeckError | None:
    status = response.status_code
    if status not in (401, 403):
        return failed(f"It answered with HTTP {status}.", "Check its url.") if status >= 400 else None
    hint = "Give it a valid token in headers."
    if "resource_metadata" in response.headers.get("www-authenticate", ""):
        hint = f"It offers a sign-in by OAuth, which the built-in agent cannot do. {hint}"
    return failed(f"It refused the request (HTTP {status}).", hint)


async def _tools_of(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    while client.server_capabilities.tools is not None and len(tools) < _MOST_TOOLS:
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools[:_MOST_TOOLS]


def _output(result: types.CallToolResult) -> Output:
    texts, images = [], list[Picture]()
    for block in result.content:
        match block:
            case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
                texts.append(text)
            case types.ResourceLink():
                texts.append(f"{block.name}: {block.uri}")
            case types.ImageContent() if len(images) < _MOST_IMAGES and (image := _image(block.data)):
                images.append(image)
            case _:
                texts.append(f"[A block of the type {block.type} is left out.]")
    if not texts and result.structured_content is not None:
        texts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return Output("\n".join(texts) or "[No text.]", tuple(images), failed=bool(result.is_error))


def _image(encoded: str) -> Picture | None:
    data = base64.b64decode(encoded)
    return Picture(kind, data) if len(data) <= MAX_IMAGE_BYTES and (kind := image_type(data)) else None
