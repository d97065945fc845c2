"""The text or image in a content block, which ACP and MCP shape alike."""

import base64
from typing import Any

from splashdeck.engines.fields import text
from splashdeck.model.attachments import Upload, image_type


def block_text(block: Any) -> str | None:
    """The text of a content block, if it has a form as text."""
    match block:
        case {"text": str(words)} | {"resource": {"text": str(words)}}:
            return words
        case {"type": "resource_link", "uri": str(uri)}:
            return uri
        case _:
            return None


def block_image(block: Any) -> Upload | None:
    try:
        data = base64.b64decode(text(block, "data") or text(block, "resource", "blob"))
    except ValueError:
        return None
    return Upload(f"image.{kind.removeprefix('image/')}", data) if (kind := image_type(data)) else None
