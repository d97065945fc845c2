"""One HTTP exchange with GitHub, made by the user's own `gh`, which alone sees their token."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from urllib.parse import quote, urlencode

from splashdeck.model.github.access import GITHUB
from splashdeck.model.problems import DeckError, blocked, failed
from splashdeck.system.executables import is_batch, which

SECONDS = 30
"""Of silence."""
LARGEST_BODY = 32 * 1024 * 1024

_SIGNED_OUT = 4
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
_DROPPED = ("GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG")
_RAW = "--allow-escape-sequences"
"""From 2.97 on, gh prints no log without it. An older one does not know it."""

Sink = Callable[[bytes], None]


@dataclass(frozen=True)
class Request:
    path: str
    method: str = "GET"
    body: bytes = b""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    """By their names in lower case."""
    body: bytes


def address(*parts: str | int, **query: str | int | None) -> str:
    """All is escaped, so no part adds another, and none is one of gh's placeholders such as `{owner}`."""
    path = "/".join(quote(str(part), safe="") for part in parts)
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, quote_via=quote)}" if given else path


def signed_out(host: str) -> DeckError:
    return blocked(f"gh is not signed in to {host}.", f"Run: gh auth login --hostname {host}")


async def send(host: str, env: Mapping[str, str], request: Request, etag: str = "", sink: Sink | None = None) -> Reply:
    """Only to a host that `knows_host`. A `sink` is given a successful reply's body as it comes, whatever its size."""
    arguments = ["api", "--include", f"--hostname={host}", f"--method={request.method}"]
    arguments += [f"--header=If-None-Match: {etag}"] if etag else []
    arguments += ["--header=Content-Type: application/json", "--input=-"] if request.body else []
    reply, code, errors = await _run([*arguments, *([_RAW] if sink else [])], env, request, sink)
    if reply is None and f"unknown flag: {_RAW}" in errors:
        reply, code, errors = await _run(arguments, env, request, sink)
    if code == _SIGNED_OUT:
        raise signed_out(host)
    if reply is None:
        raise failed(f"gh could not reach {host}.", "Check the network, then try again.", errors)
    # It also exits with 1 after a whole answer that holds GraphQL errors.
    if code and reply.status == 200 and request.path != "graphql":
        raise failed(f"The answer from {host} was cut off.", "Try again.", errors)
    return reply


async def knows_host(host: str, env: Mapping[str, str]) -> bool:
    """Whether the user has chosen it. gh would send GH_ENTERPRISE_TOKEN to any host that it is given."""
    if host in (GITHUB, env.get("GH_HOST", "").lower()):
        return True
    if which("gh", env.get("PATH")) is None:
        return False
    try:
        async with asyncio.timeout(SECONDS), _started(["config", "get", f"--host={host}", "user"], env) as process:
            return bool((await process.communicate())[0].strip()) and not process.returncode
    except TimeoutError:
        raise failed(f"gh did not read its settings within {SECONDS} s.", "Run: gh auth status") from None


@contextlib.asynccontextmanager
async def _started(arguments: list[str], env: Mapping[str, str]) -> AsyncIterator[asyncio.subprocess.Process]:
    if (program := which("gh", env.get("PATH"))) is None or is_batch(program):
        raise blocked("This needs gh, the GitHub CLI.", "Install it, and run: gh auth login")
    variables = {name: value for name, value in env.items() if name not in _DROPPED} | _QUIET
    process = await asyncio.create_subprocess_exec(
        *(program, *arguments),
        cwd=Path(program).anchor or None,
        env=variables,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
    )
    try:
        yield process
    finally:
        # This kills it and closes its pipes, which a program that it started may still hold. No public method does.
        process._transport.close()  # type: ignore[attr-defined]
        await process.wait()


async def _run(
    arguments: list[str], env: Mapping[str, str], request: Request, sink: Sink | None
) -> tuple[Reply | None, int, str]:
    try:
        async with _started([*arguments, "--", request.path], env) as process, asyncio.timeout(SECONDS) as silence:
            assert process.stdin and process.stdout and process.stderr  # noqa: PT018
            process.stdin.write(request.body)
            process.stdin.close()
            reply = await _read(process.stdout, sink, silence)
            errors = await process.stderr.read()
            return reply, await process.wait(), errors.decode(errors="replace").strip()
    except TimeoutError:
        raise failed(f"GitHub did not answer within {SECONDS} s.", "Check the network, then try again.") from None


async def _read(output: asyncio.StreamReader, sink: Sink | None, silence: asyncio.Timeout) -> Reply | None:
    first = (await _line(output)).split()
    if len(first) < 2 or not (len(first[1]) == 3 and first[1].isdigit()):
        await output.read()
        return None
    status, headers, body = int(first[1]), {}, bytearray()
    while line := (await _line(output)).decode(errors="replace").strip():
        name, _, value = line.partition(":")
        headers[name.lower()] = value.strip()
    keep = sink if sink and status == 200 else body.extend
    while chunk := await output.read(256 * 1024):
        keep(chunk)
        silence.reschedule(asyncio.get_running_loop().time() + SECONDS)
        if len(body) > LARGEST_BODY:
            raise failed(f"GitHub's answer is larger than {LARGEST_BODY // 1024**2} MiB.", "Ask for less at once.")
    return Reply(status, headers, bytes(body))


async def _line(output: asyncio.StreamReader) -> bytes:
    try:
        return await output.readline()
    except ValueError:
        raise failed("GitHub's answer has a header that is too long to read.", "Try again in a moment.") from None
