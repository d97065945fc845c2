"""The fields at the top of a Markdown file. Agents accept more than YAML there, such as a colon in bare text."""

import re
import textwrap

from splashdeck.model.copied import ODD_SPACE

Fields = dict[str, str | list[str]]

_BLOCK = re.compile(r"\s*---[ \t]*\n(.*?)^---.*?$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(
    r"""^["']?([A-Za-z][\w-]*)["']?[ \t]*:[ \t]*+([>|][+-]?)?(.*(?:\n++(?:[ \t#]|- ).*)*)""", re.MULTILINE
)
_QUOTED = re.compile(r"""(?:"(.*)"|'(.*)'|“(.*)”)""")
_WHOLE_QUOTE = r"""(?:"(?>(?:[^"\\]|\\.)*)"|'(?>(?:[^']|'')*)'|“[^“”]*”)"""
_BEFORE_COMMENT = re.compile(rf"\s*+({_WHOLE_QUOTE})(?:\s++#.*)?\s*", re.DOTALL)
_COMMENT = re.compile(r"(?:^|[ \t])#.*", re.MULTILINE)
_ESCAPE = re.compile(r"""\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|([\\"/ nt]))""")
_SPACES = str.maketrans("nt", "  ")
_ITEM = re.compile(r"^[ \t]*- (.*)", re.MULTILINE)


def front_matter(text: str) -> tuple[Fields | None, str]:
    """The fields, under names in lower case, and the rest. None if there are none."""
    if not (block := _BLOCK.match(text)):
        return None, text.strip()
    fields: Fields = {}
    for name, is_block, value in _FIELD.findall(textwrap.dedent(ODD_SPACE.sub(" ", block[1]))):
        value = re.sub(r"\n#.*", "", value)
        if is_block:
            fields[name.lower()] = " ".join(value.split())
        elif quote := _BEFORE_COMMENT.fullmatch(value):
            fields[name.lower()] = _scalar(quote[1])
        elif name.lower() in ("description", "argument-hint"):
            fields[name.lower()] = _scalar(value)
        else:
            value = _COMMENT.sub("", value)
            fields[name.lower()] = [_scalar(item) for item in _ITEM.findall(value)] or _scalar(value)
    return fields, text[block.end() :].strip()


def words_in(value: str | list[str]) -> list[str]:
    """A list, however it is written: in lines, in brackets, or with commas or spaces."""
    text = value if isinstance(value, str) else ",".join(value)
    return re.findall(r"""[^\s,;\[\]"'“”(]+(?:\([^)]*\)?)?""", text)


def _scalar(value: str) -> str:
    value = " ".join(value.split())
    if not (quoted := _QUOTED.fullmatch(value)):
        return value
    return _unescaped(quoted[1] or "") or (quoted[2] or "").replace("''", "'") or quoted[3] or ""


def _unescaped(text: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        return escape[4].translate(_SPACES) if escape[4] else chr(int(escape[escape.lastindex or 0], 16) or 0x20)

    # JSON writes an emoji as two halves.
    return _ESCAPE.sub(meant, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
