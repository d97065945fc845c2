"""An ACP agent that sends as much as it can, for load tests and benchmarks. It uses the standard library alone.

The prompt is `flood N` (N chunks of Markdown), `tools N` (N edits with diffs), `talk N` (N entries, messages and edits
by turns) or `paced N` (N chunks at 50 a second, each with its time of sending). Every turn ends with END_MARK.
"""

import itertools
import json
import os
import sys
import time

CHUNK_CHARS = 24  # about six model tokens
END_MARK = "ENDMARK"

SECTION = """\
## Step {n}: tighten the parser

The function `parse_{n}` reads **one record** at a time, and it drops the last
field when a line has no newline. That is why *case {n}* fails only on files
that were cut short. The fix keeps the tail and checks it once more.

- Keep the unread tail in `buffer`
- Reject a record of more than {n} fields
- Add a test for the empty file

```python
def parse_{n}(lines: list[str]) -> dict[str, int]:
    totals: dict[str, int] = {{}}
    for line in lines:
        key, _, value = line.partition("=")
        totals[key] = totals.get(key, 0) + int(value or {n})
    return totals
```

"""
TABLE = """\
| case | before | after |
| --- | --- | --- |
| empty file | error | ok |
| {n} fields | lost | kept |

"""


def markdown_chunks(count):
    """Yield `count` slices of a Markdown document; slices cut through its syntax.

    The last slice also closes a code fence that the cut left open.
    """
    sections = ((SECTION + (TABLE if n % 5 == 0 else "")).format(n=n) for n in itertools.count(1))
    parts = []
    size = count * CHUNK_CHARS
    missing = size
    while missing > 0:
        parts.append(next(sections))
        missing -= len(parts[-1])
    text = "".join(parts)[:size]
    if text.endswith("`"):  # do not end on part of a fence
        text = text.rstrip("`").ljust(size)
    closing = "\n```" if text.count("```") % 2 else ""
    for start in range(0, size, CHUNK_CHARS):
        end = start + CHUNK_CHARS
        yield text[start:end] + (closing if end == size else "")


def send(**message):
    # One write for each message, as a real agent makes.
    view = memoryview(json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n")
    while view:
        view = view[os.write(1, view) :]


def update(kind, /, **fields):
    send(method="session/update", params={"sessionId": "load", "update": {"sessionUpdate": kind, **fields}})


def say(text):
    update("agent_message_chunk", content={"type": "text", "text": text})


def flood(count):
    for text in markdown_chunks(count):
        say(text)


def paced(count):
    started = time.monotonic()
    for n in range(count):
        time.sleep(max(0, started + n / 50 - time.monotonic()))
        say(f"**Sent** at {time.time() * 1000:,.0f} ms. " + ("\n\n" if n % 10 == 9 else ""))


def talk(count):
    for n in range(count // 2):
        say(SECTION.format(n=n))
        tools(1, first=n)


def tools(count, first=0):
    for n in range(first, first + count):
        old = "".join(f"value_{i} = compute({n}, {i})\n" for i in range(20))
        diff = {"type": "diff", "path": f"/module_{n}.py", "oldText": old, "newText": old.replace(", 10)", ", 10, 1)")}
        update("tool_call", toolCallId=f"call-{n}", title=f"Edit module_{n}.py", kind="edit", status="pending")
        update("tool_call_update", toolCallId=f"call-{n}", status="completed", content=[diff])


def answer(method, params):
    if method == "initialize":
        return {"protocolVersion": 1, "agentCapabilities": {}, "authMethods": []}
    if method == "session/new":
        return {"sessionId": "load"}
    if method == "session/prompt":
        name, count = params["prompt"][0]["text"].split()
        {"flood": flood, "tools": tools, "talk": talk, "paced": paced}[name](int(count))
        say(f"\n\n{END_MARK}\n")
        return {"stopReason": "end_turn"}
    return {}


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin.buffer):
        if "id" in message:
            send(id=message["id"], result=answer(message["method"], message["params"]))
