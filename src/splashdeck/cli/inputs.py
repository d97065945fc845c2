"""What the user gives a command in files or on standard input: texts and images."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from splashdeck.api.commands import MAX_REQUEST_BYTES
from splashdeck.model.attachments import MAX_ATTACHMENT_BYTES, Upload, checked_uploads, image_type
from splashdeck.model.problems import usage
from splashdeck.model.turns import checked_prompt
from splashdeck.system.documents import users_text
from splashdeck.system.paths import with_home

# Each comes as the text that was typed, so `./-` is no `-`. `Path` has the shells complete it as a file.
FileIfAny = Annotated[str | Path | None, Parameter(allow_leading_hyphen=True, metavar="FILE")]
PromptFile = Annotated[FileIfAny, Parameter(name=("--file", "-f"), help="Read the prompt from this file.")]
Images = Annotated[
    tuple[str | Path, ...],
    Parameter(metavar="FILE", help="A PNG, JPEG, GIF or WebP file to go with the prompt. Repeat for more."),
]


def read_prompt(prompt: str | None, file: str | Path | None = None) -> str:
    if prompt is not None and file is not None:
        raise usage("The prompt is given twice.", "Leave out PROMPT, or --file.")
    if file is not None or prompt == "-":
        prompt = read_text("-" if file is None else str(file), "prompt", "--file")
    return checked_prompt(prompt or "")


def read_text(name: str, what: str, flag: str) -> str:
    """The `what` that `flag` names, in a file or, for `-`, on standard input."""
    where = "standard input" if name == "-" else name
    data = _read(name, MAX_REQUEST_BYTES, f"{flag} takes a file, or - for standard input.")
    if len(data) > MAX_REQUEST_BYTES:
        raise usage(f"The {what} is larger than {MAX_REQUEST_BYTES >> 20} MiB.", "Name long files in it instead.")
    return users_text(data, f"The {what} in {where}")


def read_images(files: Sequence[str | Path]) -> tuple[Upload, ...]:
    names = map(str, files)
    return checked_images([Upload(name, _read(name, MAX_ATTACHMENT_BYTES, "--image takes a file.")) for name in names])


def checked_images(images: Sequence[Upload]) -> tuple[Upload, ...]:
    for image in images:
        if not image_type(image.data):
            raise usage(f"{image.name} is not a PNG, JPEG, GIF or WebP image.", "Convert it, or name it in the prompt.")
    return checked_uploads(images)


def _read(name: str, most: int, hint: str) -> bytes:
    """One byte more than `most`, where there is that."""
    try:
        with open(0 if name == "-" else with_home(name), "rb", closefd=name != "-") as file:
            return file.read(most + 1)
    except OSError as error:
        raise usage(f"Cannot read {name}: {error.strerror}.", hint) from None
