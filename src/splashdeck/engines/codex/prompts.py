"""A prompt as Codex takes it: as input for a turn, or as one of the commands that have a method of their own."""

import base64

from splashdeck.engines.fields import Json
from splashdeck.model.attachments import Upload, image_type
from splashdeck.model.controls import SlashCommand
from splashdeck.model.prompts import Prompt
from splashdeck.model.recap import postscript

COMMANDS = (
    SlashCommand("compact", "Summarise the conversation, to free its context"),
    SlashCommand("review", "Review the uncommitted changes", "what to look at"),
    SlashCommand("review-branch", "Review the changes since a base branch", "branch"),
    SlashCommand("review-commit", "Review a commit", "commit"),
)
FILE_NAMED, FILE_ATTACHED = "\n\nSee the file ", "\n\nThe attached file "


def turn_input(prompt: Prompt) -> list[Json]:
    """Codex's own `mention` is for apps and plugins: the model never sees a file's."""
    links = (f"{FILE_NAMED}{path}" for path in prompt.links)
    parts = (prompt.preface, prompt.text, postscript(prompt.notes), *links)
    return [*({"type": "text", "text": part} for part in parts if part.strip()), *map(_upload, prompt.uploads)]


def command_request(prompt: Prompt) -> tuple[str, Json] | None:
    """The method and parameters, if the prompt is one of `COMMANDS`."""
    if prompt.uploads:
        return None
    match prompt.text.strip().split(maxsplit=1):
        case ["/compact"]:
            return "thread/compact/start", {}
        case ["/review"]:
            target = {"type": "uncommittedChanges"}
        case ["/review", instructions]:
            target = {"type": "custom", "instructions": instructions}
        case ["/review-branch", branch]:
            target = {"type": "baseBranch", "branch": branch}
        case ["/review-commit", commit]:
            target = {"type": "commit", "sha": commit}
        case _:
            return None
    return "review/start", {"target": target, "delivery": "inline"}


def _upload(upload: Upload) -> Json:
    if kind := image_type(upload.data):
        return {"type": "image", "url": f"data:{kind};base64,{base64.b64encode(upload.data).decode()}"}
    return {"type": "text", "text": f"{FILE_ATTACHED}{upload.name}:\n\n{upload.data.decode('utf-8-sig')}"}
