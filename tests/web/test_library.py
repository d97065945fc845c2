import json
import re

from playwright.sync_api import expect

from splashdeck.model.archive import Archived
from splashdeck.model.base import now
from splashdeck.model.transcript import Message, ToolCall
from tests.support.history import session_id, write_history

MARK_IS_SEEN = """() => [...(CSS.highlights.get("sought") ?? [])].some((range) => {
  const { x, y, width, height } = range.getBoundingClientRect();
  const seen = document.elementFromPoint(x + width / 2, y + height / 2);
  return `${range}` === "Zébra" && seen?.contains(range.startContainer);
})"""


def fill(world):
    def entries_of(number):
        if number:
            return [Message(1, "user", f"Mend the <b>parser</b>, part {number}")]
        output = "before\n" * 300 + "the Zébra escaped\n" + "after\n" * 9000
        steps = [Message(id, "agent", f"Step {id} of the parser.") for id in range(1, 9101)]
        steps[41] = ToolCall(42, "Run the tests", "execute", "completed", command="pytest", output=output)
        return steps

    def fields_of(number):
        return {3: {"pinned": True}, 69: {"archived": Archived(now())}}.get(number, {})

    write_history(world, 70, entries_of, fields_of)


def test_a_search_pages_on_by_keyboard_and_a_hit_opens_far_back_in_an_old_session(tab, world):
    fill(world)
    page = tab.page
    field, rows = (
        page.get_by_label("Search sessions"),
        page.get_by_role("list", name="Sessions").get_by_role("listitem"),
    )
    tab.open("/library")
    expect(rows).to_have_count(50)
    expect(rows.first).to_contain_text("Session 3")
    expect(rows.nth(1)).to_contain_text("Archived")
    listed = tab.sidebar.get_by_role("list", name="shop").get_by_role("link")
    expect(listed).to_contain_text([f"Session {number}" for number in (3, *range(68, 60, -1))])
    tab.button("Show older (60)").click()
    expect(tab.button("Show older (10)")).to_be_visible()

    field.fill("<b>pars")
    expect(rows).to_have_count(20)
    expect(rows.first.locator("mark")).to_have_text("<b>pars")
    tab.button("Show more sessions").press("Enter")
    expect(rows.nth(20).get_by_role("link").first).to_be_focused()
    page.get_by_label("Status").select_option("archived")
    expect(rows).to_have_count(1)
    page.reload()
    expect(field).to_have_value("<b>pars")
    expect(rows).to_contain_text(["Session 69"])
    tab.button("Clear the filters").click()

    page.keyboard.press("Control+A")
    page.keyboard.type("step 90")
    expect(rows.locator("[data-hit]")).to_contain_text(["Step 9099", "Step 9098", "Step 9097"])
    tab.check_accessibility()
    for key in (*["ArrowDown"] * 5, "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Step 9096")).to_be_focused()

    tab.phone()
    page.keyboard.press("Escape")
    field.fill("zebra")
    page.keyboard.press("Enter")
    for arrive in (lambda: None, page.reload):
        arrive()
        expect(page).to_have_url(re.compile(rf"/sessions/{session_id(0)}\?entry=42&mark="))
        page.wait_for_function(MARK_IS_SEEN)
    tab.check_accessibility()
    tab.button("Jump to the latest").click()
    expect(tab.transcript.get_by_text("Step 9100 of")).to_be_in_viewport()
    assert "entry" not in page.url


def test_the_menu_renames_pins_and_exports(tab, world):
    page, opener = tab.page, tab.button("Session actions")
    session = tab.start_session(worktree=False)
    world.call("sessions/create", folder=str(world.repo), title="Newer")

    def choose(label, steps):
        opener.press("Enter")
        expect(page.get_by_role("menuitem").first).to_be_focused()
        for _ in range(steps):
            page.keyboard.press("ArrowDown")
        expect(page.get_by_role("menuitem", name=label)).to_be_focused()
        page.keyboard.press("Enter")

    choose("Rename", 0)
    expect(tab.dialog.get_by_label("Title")).to_be_focused()
    tab.check_accessibility()
    page.keyboard.type("My work\n")
    expect(tab.header).to_contain_text("My work")
    expect(opener).to_be_focused()
    choose("Pin", 1)
    expect(tab.sidebar.get_by_role("list", name="shop").get_by_role("link")).to_contain_text(["My work", "Newer"])

    opener.click()
    expect(page.get_by_role("menuitem", name="Unpin")).to_be_visible()
    tab.check_accessibility()
    page.keyboard.press("Escape")
    choose("Export", 2)
    tab.dialog.get_by_role("radio", name="JSON").check()
    tab.check_accessibility()
    with page.expect_download() as download:
        tab.button("Download").click()
    assert download.value.suggested_filename == f"my-work-{session['id']}.json"
    assert json.loads(download.value.path().read_text())["pinned"]
