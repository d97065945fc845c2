"""The lines around the field: what waits to be sent, and what goes with the draft."""

from collections.abc import Sequence

from rich.text import Text
from textual.widgets import Static

from splashdeck.model.controls import Queue, QueuedPrompt
from splashdeck.tui.composer.draft import Draft
from splashdeck.tui.composer.images import Image
from splashdeck.tui.text import line

_PREVIEW_CHARS = 300
_IMAGE_ROWS = 3


class Notes(Static):
    """Takes no room while it is empty, and costs no layout while it is the same."""

    DEFAULT_CSS = "Notes { height: auto; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[str, object]] = []
        self.display = False

    def show(self, rows: Sequence[Text]) -> None:
        if (new := [(row.plain, (row.style, row.spans)) for row in rows]) != self._rows:
            self.update(Text("\n").join(rows), layout=len(new) != len(self._rows))
            self._rows, self.display = list(new), bool(rows)


def draw_queued(number: int, prompt: QueuedPrompt) -> Text:
    attached = f"[{len(prompt.attachments)} attached] " if prompt.attachments else ""
    return Text.assemble((f"{number}. ", "dim"), (attached, "cyan"), line(prompt.text[:_PREVIEW_CHARS]), no_wrap=True)


def draw_waiting(queue: Queue, draft: Draft, rows: int) -> list[Text]:
    sending = [Text.assemble(("Sending… ", "dim"), line(one.text[:_PREVIEW_CHARS])) for one in draft.outbox[-2:]]
    if not queue.prompts:
        return sending
    heading = Text(f"{len(queue.prompts)} queued · /queue {'releases or ' if queue.held else ''}edits", "dim")
    if queue.held:
        heading = Text.assemble(heading, (" · ", "dim"), line(f"Held: {queue.held}", "yellow"))
    return [heading, *(draw_queued(*numbered) for numbered in enumerate(queue.prompts[:rows], 1)), *sending]


def draw_images(images: Sequence[Image], draft: Draft, *, visible: bool) -> list[Text]:
    """`visible` is whether the agent takes images, as far as is known."""
    rows = []
    if draft.carried:
        names = ", ".join(attachment.name for attachment in draft.carried)
        rows.append(Text.assemble(line(f"+ {names}", "cyan"), (" · Ctrl+P removes", "dim")))
    for image in sorted(images, key=lambda image: not (image.trouble and draft.wants(image)))[:_IMAGE_ROWS]:
        name = image.path.name
        if image.size is None:
            rows.append(line(f"No image to attach at {image.path}", "dim"))
        elif not draft.wants(image):
            rows.append(line(f"Ctrl+P attaches {name}", "dim"))
        elif image.trouble:
            rows.append(line(f"✗ {name} {image.trouble} · Ctrl+P leaves it out", "red"))
        else:
            how = f" {-(-image.size // 1024):,} KiB{'' if visible else ', as a file'} · Ctrl+P leaves it out"
            rows.append(Text.assemble(line(f"+ Image {name}", "cyan"), (how, "dim")))
    if len(images) > _IMAGE_ROWS:
        rows.append(Text(f"… {sum(map(draft.wants, images))} of {len(images)} images go with the prompt", "dim"))
    return rows
