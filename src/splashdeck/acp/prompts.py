"""From the blocks of an editor's prompt to a request and its attachments."""

import json
from collections.abc import Iterable
from pathlib import Path, PurePath

from splashdeck.model.attachments import Upload, image_type
from splashdeck.model.problems import usage
from splashdeck.model.prompts import Prompt
from splashdeck.system.acp_shapes import Json, decoded, place_of
from splashdeck.system.spellings import slashed, why_unfit


def prompt_of(blocks: Iterable[Json], folder: Path) -> Prompt:
    """An editor cuts a sentence in pieces around each mention, so a resource leaves its name in its place."""
    text, uploads, follows_text = "", list[Upload](), False
    for block in blocks:
        match block:
            case {"type": "text", "text": str(words)}:
                text += "\n\n" * follows_text + words
            case {"type": "resource_link", "uri": str(uri)}:
                name, is_inside = _named(uri, folder)
                text = _with(text, f"@{json.dumps(name, ensure_ascii=False)}" if is_inside else name)
            case {"type": "resource", "resource": {"uri": str(uri)} as resource}:
                name, _ = _named(uri, folder)
                is_text = isinstance(resource.get("text"), str)
                data = resource["text"].encode() if is_text else decoded(resource.get("blob"))
                uploads.append(Upload(PurePath(name).name or "context", data))
                text = _with(
                    text, name + (f"#{uri.partition('#')[2]}" if uri.startswith("file:") and "#" in uri else "")
                )
            case {"type": "image", "data": str(encoded)}:
                if not (kind := image_type(data := decoded(encoded))):
                    raise usage("An image is not PNG, JPEG, GIF or WebP.", "Convert it, or leave it out.")
                uploads.append(Upload(f"image-{len(uploads) + 1}.{kind.removeprefix('image/')}", data))
            case _:
                raise usage(f"A prompt cannot hold a block of the type {block.get('type')!r}.", "Send text or images.")
        follows_text = block["type"] in ("text", "image") and bool(text)
    return Prompt(text.strip(), tuple(uploads))


def _named(uri: str, folder: Path) -> tuple[str, bool]:
    """A file of the project goes by its path in that, since the worker has its own copy and must not use the user's."""
    place = place_of(uri)
    if uri.startswith("file:") and "\0" not in place and not why_unfit(place, [folder]):
        for path in (Path(place), Path(place).resolve()):
            if path.is_relative_to(folder):
                return slashed(path.relative_to(folder)), True
    return place, False


def _with(text: str, name: str) -> str:
    return f"{text}{name}" if not text or text[-1].isspace() or text[-1] == "(" else f"{text} {name}"
