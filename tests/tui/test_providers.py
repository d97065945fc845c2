import asyncio
import re

from rich.style import Style

from splashdeck.tui.browse.providers import _note
from tests.support.providers import Vendor, give_keyring, visit
from tests.tui.pilot import deck


async def test_choosing_the_built_in_agent_leads_through_a_sign_in_to_a_session(world):
    give_keyring(world)
    with Vendor("nothing yet") as vendor:
        world.configure(vendor.table())
        async with deck(world, agent=None) as shown:
            await shown.sees("needs a model")
            await shown.press(re.search(r"(\d)\W+Built-in agent", shown.text)[1])
            await shown.sees("Choose a provider")
            await shown.press("2")
            await shown.sees("Access to OpenAI")
            await shown.press("1")
            await shown.sees("Your key for OpenAI")
            await shown.press(*"sk-z z")
            assert "sk-z" not in shown.text
            await shown.press("enter")
            await shown.sees("has a space")
            await shown.press("escape")
            await shown.until(lambda: not (shown.app.has_overlay or shown.app.welcome._is_acting))
            assert not shown.app.open

            await shown.press("enter")
            await shown.sees("Choose a provider")
            await shown.press("1")
            await shown.sees("Access to work")
            await shown.press("2")
            await shown.sees("WDJB-MJHT")
            await shown.press("ctrl+y")
            await asyncio.to_thread(visit, shown.app.clipboard)
            await shown.sees("Choose a model of work", "32k context")
            await shown.press("2")
            await shown.until(lambda: shown.app.open)
            assert (shown.session.agent, 'model = "work:two"' in world.config.read_text()) == ("builtin", True)


def test_a_sign_in_link_carries_no_control_code_to_the_terminal():
    def links(url):
        return [
            span.style.link for span in _note(f"Open this page:\n{url}", None).spans if isinstance(span.style, Style)
        ]

    assert links("https://id.example/a?b=c") == ["https://id.example/a?b=c"]
    for code in ("\x1b\\\x1b]52;c;eA==\x07", "\x07", "\x9c"):
        assert links(f"https://id.example/{code}") == []
