"""Conversations that the fake agent keeps by itself."""

from tests.support import steps as s

CAN = {"loadSession": True, "sessionCapabilities": {"list": {}, "delete": {}, "additionalDirectories": {}}}


def row(id, folder, updated="2020-01-01T00:00:00Z", **fields):
    return {"sessionId": id, "cwd": str(folder), "title": f"About {id}", "updatedAt": updated, **fields}


def turns(*numbers):
    return [step for n in numbers for step in (s.user_said(f"Question {n}"), s.say(f"Answer {n}"))]


def messages(*numbers):
    return [message for n in numbers for message in (("user", f"Question {n}"), ("agent", f"Answer {n}"))]


def keeps(world, rows=(), replay=(), **more):
    world.manner({"capabilities": CAN, "pages": {"": {"sessions": rows}}, "session/load": replay, **more})
