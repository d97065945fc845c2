from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.kept import keeps, row, turns


def test_a_conversation_is_found_previewed_added_refreshed_and_deleted_at_the_agent(tab, world):
    page, extra = tab.page, world.root / "extra"
    extra.mkdir()
    one = row("one", world.repo, title="<b>Paint</b> the café", additionalDirectories=[str(extra)])
    replay = [*turns(0), s.tool("big", "Read a lot", "x" * 9000 + "The end", status="completed"), s.image()]
    keeps(world, **{"session/list": [s.error(-32603, "Not now")]})
    tab.open("/library")
    tab.sidebar.get_by_role("link", name="Agent history").click()
    fake = page.get_by_role("listitem", name="fake")
    expect(fake.get_by_role("alert")).to_contain_text("Not now")
    expect(page.get_by_role("listitem", name="load")).to_contain_text("Cannot list")
    first = {"sessions": [row(f"n{n}", world.repo) for n in range(100)], "nextCursor": "a"}
    keeps(world, replay=replay, pages={"": first, "a": {"sessions": [one]}})
    tab.button("Try again").click()
    tab.button("Load more").click()
    expect(fake).to_contain_text("101 conversations")
    page.get_by_role("searchbox").fill("cafe")
    rows = page.get_by_role("list", name="Conversations").get_by_role("listitem")
    expect(rows).to_have_count(1)
    tab.check_accessibility()

    tab.button("Open by id").click()
    page.get_by_label("The agent's id").fill("unknown")
    page.keyboard.press("Enter")
    expect(tab.alert).to_contain_text("does not list this conversation")
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="Folders").get_by_role("listitem")).to_have_text([str(world.repo), str(extra)])
    tab.entries("tool").get_by_text("Read a lot").click()
    expect(tab.entries("tool")).to_contain_text("The end")
    expect(tab.transcript.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 1)
    tab.check_accessibility()
    tab.button("Add to Splashdeck").click()
    expect(tab.prompt).to_be_visible()
    expect(tab.header).to_contain_text("<b>Paint</b> the café")

    keeps(world, [one | {"updatedAt": "2999-01-01T00:00:00Z"}], [*replay, *turns(1)])
    world.call("history/list", agent="fake", refresh=True)
    expect(tab.alert).to_contain_text("New activity at the agent")
    tab.button("Refresh from agent").click()
    expect(tab.entries("agent").last).to_contain_text("Answer 1")
    expect(tab.alert).to_have_count(0)

    tab.button("Session actions").click()
    page.get_by_role("menuitem", name="Manage history…").click()
    expect(tab.dialog).to_contain_text(str(extra))
    tab.check_accessibility()
    tab.button("Delete agent history…").click()
    tab.button("Delete at the agent").click()
    expect(tab.dialog.get_by_role("status")).to_have_text("The agent's history was deleted.")
    tab.button("Close").click()
    expect(page.get_by_text("This transcript is read-only.")).to_be_visible()
    expect(tab.prompt).to_have_count(0)
    expect(tab.button("Hand off")).to_be_visible()
    expect(tab.button("Fork")).to_be_visible()
