import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browser import Tab, launch

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


# Not for the whole session: Playwright keeps an event loop running, which other modules' async tests cannot share.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright, light=True)


@pytest.fixture
def tab(chromium, world):
    # With no GPU, a spinner alone keeps a core busy.
    with chromium.new_context(viewport={"width": 1440, "height": 900}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = Tab(context.new_page(), world)
        yield tab
    assert tab.unexpected_errors() == []
