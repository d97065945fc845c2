"""Another's words inside a prompt, or in Markdown."""

import re


def quoted(*texts: str) -> str:
    """Each line is marked, whatever ends it, so that none can pass for ours."""
    return "\n".join(f"> {line}".rstrip() for text in texts for line in text.splitlines())


def fenced(text: str, language: str = "text") -> str:
    """A code block that no line of the text can close."""
    fence = ticks_for(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def ticks_for(text: str, least: int) -> str:
    """More backticks than the text has in a row."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
