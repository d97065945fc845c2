"""An ACP agent for faults, which plays the steps that a test has queued. See `steps.py` and `World.play`.

Its one argument is a folder. There it takes the oldest `turn-*.json` for each prompt (with none, it echoes), reads
`manner.json` for how to answer the other methods, and appends all that it is sent to `received.jsonl`.
It speaks v2, when offered that, if the manner `v2` gives its capabilities. A turn's steps then include its states.
"""

import itertools
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

FOLDER = Path(sys.argv[1])
SESSION = "fake-session"
OPTIONS = [
    {"optionId": "always", "name": "Always allow", "kind": "allow_always"},
    {"optionId": "yes", "name": "Allow", "kind": "allow_once"},
    {"optionId": "no", "name": "Reject", "kind": "reject_once"},
]
ids = itertools.count()  # from 0, so that they collide with the client's
replies = {}
servers = {}
cancelled = threading.Event()
speaks_v2 = threading.Event()
writing = threading.Lock()


def manner(key, default=None):
    file = FOLDER / "manner.json"
    return (json.loads(file.read_text()) if file.exists() else {}).get(key, default)


def log(record):
    if "pid" in record and sys.platform == "linux":
        record["space"] = str(Path("/proc/self/ns/pid").readlink())
        record["started"] = Path(f"/proc/{record['pid']}/stat").read_text().rpartition(")")[2].split()[19]
    with (FOLDER / "received.jsonl").open("a") as file:
        file.write(json.dumps(record) + "\n")


def write(data):
    with writing:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def send(**message):
    write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def update(fields):
    send(method="session/update", params={"sessionId": SESSION, "update": fields})


def say(text):
    update({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}})


def ask(call, options=OPTIONS):
    """`call` is a tool call of v1, or else the fields of a request of v2."""
    number = next(ids)
    replies[number] = queue.SimpleQueue()
    params = {"sessionId": SESSION, "options": options, **(call if speaks_v2.is_set() else {"toolCall": call})}
    send(id=number, method="session/request_permission", params=params)
    return replies[number]


def elicit(params):
    """Ask, and say what came back."""
    number = next(ids)
    replies[number] = queue.SimpleQueue()
    send(id=number, method="elicitation/create", params={"sessionId": SESSION, **params})
    say(json.dumps(replies[number].get(), ensure_ascii=False))


def edit(name, text, asking):
    path, id = Path(name).absolute(), f"edit-{next(ids)}"
    diff = {"type": "diff", "path": str(path), "oldText": path.read_text() if path.exists() else None, "newText": text}
    update({"sessionUpdate": "tool_call", "toolCallId": id, "title": f"Edit {name}", "kind": "edit", "content": [diff]})
    allowed = not asking or ask({"toolCallId": id}).get()["outcome"].get("optionId") in ("yes", "always")
    try:
        if allowed:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    except OSError:
        allowed = False
    update({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": "completed" if allowed else "failed"})


def submit(arguments):
    server = servers["splashdeck-results"]
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "submit", "arguments": arguments}}
    env, id = {pair["name"]: pair["value"] for pair in server["env"]}, f"submit-{next(ids)}"
    about = {"toolCallId": id, "title": "mcp__splashdeck-results__submit"}
    update({"sessionUpdate": "tool_call_update", **about})
    asked = {"title": about["title"], "subject": {"type": "tool_call", "toolCall": about}}
    assert ask(asked if speaks_v2.is_set() else {"toolCallId": id}).get()["outcome"]["optionId"] == "yes"
    reply = subprocess.check_output([server["command"], *server["args"]], input=json.dumps(call).encode(), env=env)
    content = [{"type": "content", "content": block} for block in json.loads(reply)["result"]["content"]]
    update({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": "completed", "content": content})


def spawn():
    """A grandchild that ignores SIGTERM, leads its own session, has lost its parent and has no environment."""
    script = "trap '' TERM; /bin/sleep 300 </dev/null >/dev/null 2>&1 & echo $!"
    log({"pid": int(subprocess.check_output(["/bin/sh", "-c", script], start_new_session=True, env={}))})


def endless():
    while True:
        write(b"x" * (1 << 20))


def wait_for_file(path):
    while not Path(path).exists():
        time.sleep(0.02)


ACTIONS = {
    "update": update,
    "send": lambda message: send(**message),
    "raw": lambda text: write(text.encode("latin-1")),
    "stderr": lambda text: os.write(2, text.encode()),
    "edit": edit,
    "submit": submit,
    "elicit": elicit,
    "ask": lambda calls, options: [inbox.get() for inbox in [ask(call, options or OPTIONS) for call in calls]],
    "shell": lambda command: subprocess.run(command, shell=True, check=True, stdout=sys.stderr),
    "repeat": lambda count, steps: [play(steps, None) for _ in range(count)],
    "sleep": time.sleep,
    "wait_for_file": wait_for_file,
    "wait_for_cancel": cancelled.wait,
    "spawn": spawn,
    "endless": endless,
    "exit": os._exit,
}


def play(steps, request, result=None):
    """Answers the request at an `answer` step, or else at the end."""
    for name, *arguments in steps:
        if name == "answer":
            send(id=request, **(arguments[0] or {"result": result}))
            request = None
        else:
            ACTIONS[name](*arguments)
    if request is not None:
        send(id=request, result=result)


def next_turn(prompt):
    for file in sorted(FOLDER.glob("when-*.json")):
        try:
            words, steps = json.loads(file.read_text())
            if words in prompt:
                file.rename(file.with_suffix(".taken"))
                return steps
        except FileNotFoundError:
            continue
    for file in sorted(FOLDER.glob("turn-*.json")):
        try:
            return json.loads(file.rename(file.with_suffix(".taken")).read_text())
        except FileNotFoundError:
            continue
    return None


def own_words(blocks):
    return next(block for block in blocks if not block.get("text", "").startswith("<splashdeck-context>"))


def begin_turn(message):
    """The prompt is recorded only once its turn is taken, since a test that sees it may kill us or queue another."""
    cancelled.clear()
    echo = {"sessionUpdate": "agent_message_chunk", "content": own_words(message["params"]["prompt"])}
    steps = next_turn(echo["content"].get("text", ""))
    log(message)
    result = {"messageId": f"prompt-{message['id']}"} if speaks_v2.is_set() else {"stopReason": "end_turn"}
    arguments = ([["update", echo]] if steps is None else steps, message["id"], result)
    threading.Thread(target=play, args=arguments, daemon=True).start()


def handle(method, params, request):
    global SESSION
    servers.update({server["name"]: server for server in params.get("mcpServers", ())})
    if method == "session/fork":
        forks = (FOLDER / "received.jsonl").read_text().count('"method": "session/fork"')
        return play(manner(method, []), request, {"sessionId": f"fork-{forks}"})
    if method in ("session/load", "session/resume"):
        SESSION = params["sessionId"]
    if method == "session/cancel":
        return cancelled.set()
    if method == "initialize" and params["protocolVersion"] == 2 and manner("v2"):
        speaks_v2.set()
        info = {"name": "fake", "version": "1.2.3"}
        return send(id=request, result={"protocolVersion": 2, "info": info, "capabilities": manner("v2")})
    results = {
        "initialize": {
            "protocolVersion": 1,
            "agentInfo": {"name": "fake", "version": "1.2.3"},
            "agentCapabilities": manner("capabilities", {"loadSession": True}),
            "_meta": {"steering": {"supported": manner("steering", False)}},
        },
        "session/list": manner("pages", {}).get(params.get("cursor", ""), {"sessions": []}),
        "_session/steering": {"outcome": "injected"},
        "session/new": {"sessionId": SESSION, **manner("offers", {})},
    }
    return play(manner(method, []), request, results.get(method, manner("offers", {}) if "set_" not in method else {}))


# A step that fails must end the turn, or its test would wait for ever.
threading.excepthook = lambda failure: (sys.excepthook(*failure[:3]), os._exit(70))
log({"pid": os.getpid(), "env": dict(os.environ)})
if manner("stubborn"):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
for message in map(json.loads, sys.stdin.buffer):
    if message.get("method") == "session/prompt":
        begin_turn(message)
        continue
    log(message)
    if "method" in message:
        handle(message["method"], message["params"], message.get("id"))
    elif message["id"] in replies:
        replies[message["id"]].put(message.get("result"))
if manner("stubborn"):
    time.sleep(300)
os._exit(0)
