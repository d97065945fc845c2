"""Serves the content of attachments, which a page can show only from an address."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from splashdeck.daemon.deck import Deck
from splashdeck.model.attachments import Attachment, image_type


async def find_attachment(deck: Deck, id: str) -> tuple[Attachment, bytes] | None:
    stored = await deck.core.store.attachment(id)
    return (stored.attachment, stored.data) if stored else deck.history.previews.image(id)


def attachment_route(deck: Deck) -> Route:
    async def attachment(request: Request) -> Response:
        if (found := await find_attachment(deck, request.path_params["id"])) is None:
            return PlainTextResponse("There is no such attachment.", 404)
        file, data = found
        # Anything but a plain image is only ever downloaded, so that it cannot run as a page or a script of ours.
        kind = image_type(data)
        disposition = f"{'inline' if kind else 'attachment'}; filename*=UTF-8''{quote(file.name, safe='')}"
        return Response(data, 200, {"content-disposition": disposition}, kind or "application/octet-stream")

    return Route("/attachments/{id}", attachment)
