"""Reads what a conversation now stands on: its entries, without those that a rewind has set aside."""

from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry
from splashdeck.store.store import Store


async def standing_entries(store: Store, session: Session) -> list[Entry]:
    """Previews, oldest first. Save the live transcript before."""
    pages: list[list[Entry]] = []
    before = None
    while page := await store.page(session.id, before):
        pages.append([entry for entry in page if not session.is_set_aside(entry.id)])
        before = page[0].id
    return [entry for page in reversed(pages) for entry in page]
