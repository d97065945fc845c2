"""From an elicitation, which ACP and MCP shape alike, to a form, and from its answers to the reply."""

from typing import Any
from urllib.parse import urlsplit

from splashdeck.engines.fields import Json, at, field, literal, number, objects, text
from splashdeck.model.changes import Asked
from splashdeck.model.forms import FieldChoice, FieldKind, FormField, Reply, TextFormat, Value
from splashdeck.system.jsonrpc import INVALID_PARAMS, RemoteError

_KINDS: dict[str, FieldKind] = {
    "string": "text",
    "number": "number",
    "integer": "integer",
    "boolean": "boolean",
    "array": "many",
}


def question(params: Any) -> Asked:
    if text(params, "mode") == "url":
        return Asked(text(params, "message"), url=_web_address(text(params, "url")))
    required = field(list, params, "requestedSchema", "required") or []
    fields = tuple(_field(name, schema, name in required) for name, schema in _properties(params).items())
    return Asked(text(params, "message"), fields)


def response(params: Any, reply: Reply) -> Json:
    if isinstance(reply, str):
        return {"action": "decline" if reply == "declined" else "cancel"}
    if text(params, "mode") == "url":
        return {"action": "accept"}

    def content(name: str, value: Value) -> object:
        constants = [option["const"] for option in _options(_properties(params)[name])]
        if isinstance(value, tuple):
            return [constants[int(id)] for id in value]
        return constants[int(value)] if constants else value

    return {"action": "accept", "content": {name: content(name, value) for name, value in reply.items()}}


def _web_address(url: str) -> str:
    try:
        if (parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname and url.isprintable():
            return url
    except ValueError:
        pass
    raise RemoteError(INVALID_PARAMS, "Only an HTTP or HTTPS address can be shown")


def _properties(params: Any) -> Json:
    return field(dict, params, "requestedSchema", "properties") or {}


def _options(schema: Any) -> list[Json]:
    if text(schema, "type") not in ("string", "array"):
        return []
    listed = at(schema, "items") or schema
    plain = [{"const": value} for value in field(list, listed, "enum") or ()]
    return [option for option in objects(listed, "oneOf") or objects(listed, "anyOf") or plain if "const" in option]


def _field(name: str, schema: Any, required: bool) -> FormField:
    options, kind = _options(schema), _KINDS.get(text(schema, "type"))
    if kind is None or (kind == "many" and not options):
        raise RemoteError(INVALID_PARAMS, f"The field {name} is of a kind that cannot be shown")
    # A choice's own value is often its whole label, which may need redacting. So its id is its place.
    choices = tuple(
        FieldChoice(str(place), text(option, "title") or str(option["const"]), text(option, "description"))
        for place, option in enumerate(options)
    )
    default = at(schema, "default")
    value: Value | None = default if isinstance(default, str | bool) or number(default) is not None else None
    if options:
        defaults = default if isinstance(default, list) else [default]
        ids = tuple(str(place) for place, option in enumerate(options) if option["const"] in defaults)
        value = ids if kind == "many" else next(iter(ids), None)
    return FormField(
        id=name,
        label=text(schema, "title") or name,
        kind="one" if options and kind == "text" else kind,
        description=text(schema, "description"),
        required=required,
        choices=choices,
        minimum=_bound(schema, "minimum", "minLength", "minItems"),
        maximum=_bound(schema, "maximum", "maxLength", "maxItems"),
        format=literal(TextFormat, schema, "format"),
        value=value,
    )


def _bound(schema: Any, *names: str) -> float | None:
    return next((found for name in names if (found := number(schema, name)) is not None), None)
