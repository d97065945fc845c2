"""The images that a draft names by their paths, as people type them and as terminals drop them in."""

import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from splashdeck.model.attachments import MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, image_type
from splashdeck.model.problems import usage
from splashdeck.system.spellings import is_full, path_of_url, why_unfit

LEAVE_OUT = "Ctrl+P leaves the images out."

_END = r"\.(?:png|jpe?g|gif|webp)"
_ANY_END = re.compile(_END, re.IGNORECASE)
# Only ASCII white space parts words: macOS puts a narrow space, unescaped, in a screenshot's name.
_PATH = re.compile(
    rf"""```.*?(?:```|\Z) | `[^`\n]*`
      | (?<![^ \t\n]) (?:
          \(?'(?P<single>(?:[^'\n]|'\\''){{1,1000}}?{_END})'
        | \(?"(?P<double>[^"\n]{{1,1000}}?{_END})"
        | (?P<bare>(?!\(?[@'"])(?:\\.|[^ \t\n\\`]){{1,1000}}?{_END})(?=[.,;:!?)]*(?:[ \t\n]|\Z))
      )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_ROOT = re.compile(r"(?<![^ \t])(?:~|\.\.?)?/")
_EXPLICIT = ("/", "~/", "./", "../")
_MOST_NAMES = 5 * MAX_ATTACHMENTS


class Image(NamedTuple):
    path: Path
    explicit: bool
    """Written as a path. A bare name, as in "delete logo.png", is only a word until the user says otherwise."""
    size: int | None
    """None if there is no such file."""
    trouble: str = ""


def images_in(text: str, folder: str, home: str) -> list[Image]:
    found: dict[Path, Image] = {}
    for count, readings in enumerate(_names(text) if _ANY_END.search(text) else ()):
        if count == _MOST_NAMES:
            break
        images = [_look(name, folder, home) for name in readings]
        image = next((one for one in images if one.size is not None), images[-1])
        if (image.explicit or image.size is not None) and (image.explicit or image.path not in found):
            found[image.path] = image
    return list(found.values())


def only_paths(text: str) -> bool:
    """Whether a paste is files that were dropped or copied, and not a text that happens to name some."""
    rest = _PATH.sub(lambda match: "" if match.lastgroup else match[0], text)
    return not rest.strip() or bool(re.fullmatch(rf"~?/[^\n]*{_END}\s*", text, re.IGNORECASE))


def read_image(image: Image) -> bytes:
    if image.trouble:
        raise usage(f"{image.path.name} {image.trouble}.", LEAVE_OUT)
    try:
        with image.path.open("rb") as file:
            return file.read(MAX_ATTACHMENT_BYTES + 1)
    except OSError as error:
        raise usage(f"Cannot read {image.path}: {error.strerror}.", LEAVE_OUT) from None


def _names(text: str) -> Iterator[list[str]]:
    """For each name, the ways to read it, the longest first."""
    for match in _PATH.finditer(text):
        if match.lastgroup and Path(written := match[match.lastgroup]).drive:
            yield [written]  # its backslashes escape nothing
        elif match["single"]:
            yield [match["single"].replace("'\\''", "'")]
        elif match["double"]:
            yield [re.sub(r'\\([$`"\\])', r"\1", match["double"])]
        elif (bare := match["bare"]) and bare.startswith("file://"):
            yield [path_of_url(f"file:///{bare[7:].partition('/')[2]}")]
        elif bare and "://" not in bare:
            # A file manager copies a path with its spaces unescaped.
            before = text[max(match.start() - 300, 0) : match.start()].rpartition("\n")[2]
            roots = [] if bare.startswith(_EXPLICIT) else list(_ROOT.finditer(before))[-1:]
            yield [*(before[root.start() :] + bare for root in roots), re.sub(r"\\(.)", r"\1", bare.removeprefix("("))]


def _look(name: str, folder: str, home: str) -> Image:
    path, explicit = Path(home, name[2:]) if name.startswith("~/") else Path(folder, name), name.startswith(_EXPLICIT)
    explicit = explicit or is_full(name)
    if why_unfit(name, [Path(folder)]):
        return Image(path, explicit, None)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return Image(path, explicit, None)
    if not stat.S_ISREG(status.st_mode):
        return Image(path, explicit, None)
    if status.st_size > MAX_ATTACHMENT_BYTES:
        return Image(path, explicit, status.st_size, f"is larger than {MAX_ATTACHMENT_BYTES >> 20} MiB")
    try:
        with path.open("rb") as file:
            trouble = "" if image_type(file.read(12)) else "is not a PNG, JPEG, GIF or WebP image"
    except OSError as error:
        trouble = f"cannot be read: {error.strerror}"
    return Image(path, explicit, status.st_size, trouble)
