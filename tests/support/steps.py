"""The steps that `fake_agent.py` can play."""

import base64

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
IMAGE_BLOCK = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(PNG).decode()}


def update(kind, /, **fields):
    return ["update", {"sessionUpdate": kind, **fields}]


def say(text, **fields):
    return update("agent_message_chunk", content={"type": "text", "text": text}, **fields)


def think(text):
    return update("agent_thought_chunk", content={"type": "text", "text": text})


def user_said(text):
    return update("user_message_chunk", content={"type": "text", "text": text})


def tool(id, title="A tool", output=None, **fields):
    return tool_update(id, output, title=title, sessionUpdate="tool_call", **fields)


def tool_update(id, output=None, **fields):
    content = {} if output is None else {"content": [{"type": "content", "content": {"type": "text", "text": output}}]}
    return update("tool_call_update", toolCallId=id, **content, **fields)


def edit(name, text, ask=True):
    """Write a file, if permission is given."""
    return ["edit", str(name), text, ask]


def command(text, id="command"):
    """A tool call to `ask` about."""
    return {"toolCallId": id, "title": "Run a command", "kind": "execute", "rawInput": {"command": text}}


def ask(*calls, options=None):
    """Ask about all of these at once, and wait for the answers."""
    return ["ask", calls, options]


def question(message, required=(), **properties):
    """Ask for a form to be filled in, and say the reply as JSON."""
    schema = {"type": "object", "properties": properties, "required": required}
    return ["elicit", {"mode": "form", "message": message, "requestedSchema": schema}]


def visit(message, url):
    return ["elicit", {"mode": "url", "message": message, "elicitationId": "visit", "url": url}]


def quota(*meters):
    return send(method="quota/status_update", params={"pools": [{"poolId": "plan", "meters": meters}]})


def cost(amount):
    return update("usage_update", used=100, size=1000, cost={"amount": amount, "currency": "USD"})


def image():
    return update("agent_message_chunk", content=IMAGE_BLOCK)


def shell(line):
    """Run a command without a word to the client."""
    return ["shell", line]


def submit(**result):
    """Start the session's `submit` server and call its tool. The reply is shown as the call's output."""
    return ["submit", result]


def answer(**result):
    """Answer the request now, with the usual result or this one. Later steps come after the reply."""
    return ["answer", {"result": result} if result else None]


def error(code, message):
    return ["answer", {"error": {"code": code, "message": message}}]


def usage_limit(resets=None):
    data = {"resetsAt": resets.isoformat()} if resets else {}
    return ["answer", {"error": {"code": -32003, "message": "Quota exceeded", "data": data}}]


def send(**message):
    return ["send", message]


def raw(data):
    return ["raw", data.decode("latin-1")]


def stderr(text):
    return ["stderr", text]


def repeat(count, *steps):
    return ["repeat", count, steps]


def sleep(seconds):
    return ["sleep", seconds]


def wait_for_file(path):
    return ["wait_for_file", str(path)]


def crash(code):
    return ["exit", code]


def idle(reason="end_turn", **fields):
    return update("state_update", state="idle", stopReason=reason, **fields)


def v2_turn(*steps):
    return [answer(), RUNNING, *steps, idle()]


RUNNING = update("state_update", state="running")
WAIT_FOR_CANCEL = ["wait_for_cancel"]
HANG = sleep(300)
SPAWN_ORPHAN = ["spawn"]
ENDLESS_LINE = ["endless"]
