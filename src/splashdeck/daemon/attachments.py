"""Serves the content of attachments, which a page can show only from an address."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from splashdeck.daemon.deck import Deck


def attachment_route(deck: Deck) -> Route:
    async def attachment(request: Request) -> Response:
        return Response(status_code=404)

    return Route("/attachments/{id}", attachment)
