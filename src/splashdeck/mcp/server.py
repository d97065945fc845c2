"""The server, on the official SDK, which owns the handshake, the revisions and the two streams."""

from typing import Any

import mcp_types as wire
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from splashdeck import __version__
from splashdeck.api.commands.delegations import GetDelegation
from splashdeck.mcp import replies, tasks_extension
from splashdeck.mcp.arguments import parse
from splashdeck.mcp.link import Link
from splashdeck.mcp.outside import line
from splashdeck.mcp.results import Standing
from splashdeck.mcp.tasks_extension import Context, Json
from splashdeck.mcp.tools import INSTRUCTIONS, TOOLS, Call, Tool
from splashdeck.model.problems import DeckError
from splashdeck.model.schemas import schema_of
from splashdeck.system.lines import input_lines
from splashdeck.system.paths import DataFolder


async def serve(data: DataFolder) -> None:
    """Until standard input closes. No daemon is started before a tool needs one."""
    link = Link(data)

    async def list_tools(context: Context, params: wire.PaginatedRequestParams | None) -> wire.ListToolsResult:
        return wire.ListToolsResult(tools=[_described(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(context: Context, params: wire.CallToolRequestParams) -> wire.CallToolResult | Json:
        async def report(seconds: float, doing: str) -> None:
            await context.session.report_progress(seconds, message=doing)

        if not (tool := TOOLS.get(params.name)):
            raise MCPError(wire.INVALID_PARAMS, f"There is no tool {line(params.name, 64)}. Use: {', '.join(TOOLS)}.")
        client = context.session.client_params
        call = Call(link, client.client_info.name if client else "", report)
        try:
            result = await tool.run(call, parse(params.name, params.arguments or {}, tool.takes))
            handle = result.handle if isinstance(result, Standing) and not result.done else None
            if handle and tool.effect == "starts" and tasks_extension.is_negotiated(context):
                return tasks_extension.created(await link.call(GetDelegation(handle)))
        except DeckError as error:
            return replies.failure(error.problem)
        return replies.success(result)

    server = Server(
        "splashdeck",
        title="Splashdeck",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
    )
    server.add_request_handler("tools/call", wire.CallToolRequestParams, call_tool)
    tasks_extension.offer(server, link)
    # The SDK would read a line of any length.
    lines: Any = (line.decode(errors="replace") async for line in input_lines())
    try:
        async with stdio_server(lines) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    except ExceptionGroup as errors:
        raise next((error for error in errors.exceptions if isinstance(error, DeckError)), errors) from None


def _described(name: str, tool: Tool) -> wire.Tool:
    hints = wire.ToolAnnotations(
        read_only_hint=tool.effect == "reads",
        destructive_hint=tool.effect == "lands",
        idempotent_hint=tool.effect != "starts",
        # A worker sends the code to its vendor.
        open_world_hint=tool.effect == "starts",
    )
    return wire.Tool(
        name=name,
        title=tool.title,
        description=tool.description,
        input_schema=schema_of(tool.takes),
        output_schema=schema_of(tool.gives),
        annotations=hints,
    )
