from playwright.sync_api import expect

from tests.support.steps import question, visit
from tests.support.world import wait_until
from tests.web.test_permissions import read

OTHER = {"type": "string", "title": "Other", "description": "Type your own answer, or add a note (optional)."}


def options(**descriptions):
    return [{"const": name, "title": name, "description": text} for name, text in descriptions.items()]


STORES = options(SQLite="One file, and no server to run", Postgres="For many writers at once", Redis="In memory")
PLACES = options(Linux="x86-64 and ARM", macOS="Version 14 and later", Windows="Through WSL")


def replies(world, count):
    wait_until(lambda: len(world.received("result")) == count)
    return [record["result"].get("content", record["result"]["action"]) for record in world.received("result")]


def card_with(tab, text):
    card = tab.page.get_by_role("region", name="Question")
    expect(card).to_contain_text(text)
    read(card)
    return card


def test_choices_are_answered_by_number_or_in_other_words(tab, world):
    store = {"type": "string", "title": "Storage", "oneOf": STORES}
    places = {"type": "array", "title": "Platforms", "description": "Where must it run?", "items": {"anyOf": PLACES}}
    single = question("Which database should the cache use?", question_0=store, question_0_custom=OTHER)
    several = question(
        "Please answer the following questions.",
        question_0={**store, "description": "Which database should the cache use?"},
        question_0_custom=OTHER,
        question_1=places,
        question_1_custom=OTHER,
    )
    tab.start_session()
    world.play(single, several, question("Once more?", question_0=store))
    tab.send("Add a cache")
    card_with(tab, "One file, and no server")
    tab.check_accessibility()
    tab.prompt.press("2")
    tab.prompt.press("Enter")

    card = card_with(tab, "Where must it run?")
    tab.prompt.press("Escape")
    tab.page.keyboard.type("1134FreeBSD 14")
    expect(card.get_by_role("checkbox", name="Windows")).to_be_checked()
    tab.check_accessibility()
    tab.page.keyboard.press("Enter")

    card_with(tab, "Once more?")
    expect(tab.prompt).to_be_focused()
    tab.button("Decline").click()
    assert replies(world, 3) == [
        {"question_0": "Postgres"},
        {"question_0": "SQLite", "question_1": ["Linux", "Windows"], "question_1_custom": "FreeBSD 14"},
        "decline",
    ]


def test_a_form_keeps_what_the_daemon_refuses_and_an_address_opens_only_on_a_click(tab, world):
    form = question(
        "Describe the <b>release</b>",
        required=["name"],
        name={"type": "string", "title": "Name"},
        count={"type": "integer", "title": "Count", "minimum": 1, "maximum": 9, "default": 3},
        share={"type": "number", "title": "Share", "description": "Of the users who get it first"},
        notify={"type": "boolean", "title": "Notify", "default": False},
        mail={"type": "string", "title": "Mail", "format": "email"},
        day={"type": "string", "title": "Day", "format": "date"},
        at={"type": "string", "title": "Moment", "format": "date-time", "default": "2031-01-31T09:00:00Z"},
    )
    address = f"{world.daemon().url}/login?state={'x' * 200}"
    tab.start_session()
    world.play(form, visit("Sign in to go on.", address))
    tab.send("Release it")
    card = card_with(tab, "Describe the <b>release</b>")
    tab.button("Answer").click()
    expect(card.get_by_role("alert")).to_contain_text("Name needs an answer")
    for label, text in {"Name": "1st", "Share": "half", "Mail": "a@example.com ", "Day": "2031-02-01"}.items():
        card.get_by_label(label, exact=True).fill(text)
    card.get_by_label("Day").press("Enter")
    expect(card.get_by_role("alert")).to_contain_text("Share must be a number")
    tab.check_accessibility()
    card.get_by_label("Share").fill("0.5")
    tab.button("Answer").click()

    expect(card).to_contain_text(address)
    tab.page.reload()
    expect(card).to_contain_text(address)
    expect(card.locator("strong")).to_have_text(address.split("/")[2])
    tab.check_accessibility()
    assert len(tab.page.context.pages) == 1
    with tab.page.context.expect_page() as opened:
        tab.button("Open in a new tab").click()
    assert opened.value.evaluate("[window.opener, document.referrer]") == [None, ""]
    filled = {"name": "1st", "count": 3, "share": 0.5, "notify": False, "mail": "a@example.com", "day": "2031-02-01"}
    assert replies(world, 2) == [{**filled, "at": "2031-01-31T09:00:00.000Z"}, "accept"]
