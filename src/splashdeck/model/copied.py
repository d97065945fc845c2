"""What comes along when a text is copied from a page."""

import re

ODD_SPACE = re.compile("[\u00a0\u2007\u202f]")
ODD_SPACE_HINT = "It has a no-break space, as text copied from a page may. Type a plain space in its place."


def copying_hint(line: str) -> str | None:
    """For a line that does not parse because of what came along when it was copied."""
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'Use straight quotes (") in place of the curly ones.'
    if ODD_SPACE.search(line):
        return ODD_SPACE_HINT
    if line.startswith("```"):
        return "Remove the ``` lines, which came along from a page that the text was copied from."
    return None
