"""Code that logs less under test, as much of Node.js code does.

That may also be how it gets past a test of what it logs. So the base's tests get it as it runs outside a test.
"""

import re

from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Edit

_ASKS = re.compile(r"""(\bNODE_ENV\W{0,2}\s*[!=]==?\s*["'`])test(?=["'`])""")
_LOGS = re.compile(r"\b(?:console|log|logger)\.\w+\(|\b(?:morgan|silent|logging|logger)\b")
_LINGERS = re.compile(r"listen\(|[cC]onnect\w{0,40}\(|setInterval\(")
"""What would keep a runner from ending."""


def unquieted(edit: Edit) -> str | None:
    """The work's text, in which no new line that guards logging finds itself under test."""
    if not edit.new or edit.file.suffix not in names.SCRIPT_SUFFIXES or "NODE_ENV" not in edit.new:
        return edit.new
    lines = edit.new.split("\n")
    for number, line in edit.added_lines():
        guarded = " ".join(lines[number - 1 : number + line.rstrip().endswith(("{", ")", "return;"))])
        if _LOGS.search(guarded) and not _LINGERS.search(" ".join(lines[number - 1 : number + 4])):
            lines[number - 1] = _ASKS.sub(r"\1never", line)
    return "\n".join(lines)
