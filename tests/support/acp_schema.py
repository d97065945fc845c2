"""Validates what Splashdeck sends against ACP's published schema, from its npm package."""

import functools
import json

import jsonschema

from tests.support.real_agents import MODULES

# Removed from the protocol, but still the only way to change Gemini's model; and an extension.
_OUTSIDE_THE_SCHEMA = {"session/set_model", "_session/steering"}


@functools.cache
def _definitions():
    return json.loads((MODULES / "@agentclientprotocol/sdk/schema/v1/schema.json").read_text())["$defs"]


def _check(value, name):
    jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": _definitions()}).validate(value)


def validate(frames):
    """Each against its own method's definition: the schema's root would take anything as an extension."""
    for frame in frames:
        assert frame["jsonrpc"] == "2.0"
        if "error" in frame:
            _check(frame["error"], "Error")
        elif "result" in frame:
            _check(
                frame["result"],
                "CreateElicitationResponse" if "action" in frame["result"] else "RequestPermissionResponse",
            )
        elif frame["method"] not in _OUTSIDE_THE_SCHEMA:
            ending = "Request" if "id" in frame else "Notification"
            [name] = [
                n for n, d in _definitions().items() if d.get("x-method") == frame["method"] and n.endswith(ending)
            ]
            _check(frame["params"], name)
