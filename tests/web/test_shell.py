import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.world import wait_until

SOURCE = Path(__file__).parents[2] / "web/src"


def session_titled(world, title):
    id = world.call("sessions/create", folder=str(world.repo), worktree=False)["id"]
    world.play(s.ask(s.command("make")) if title == "Waits" else s.say("Done."))
    world.call("sessions/prompt", id=id, text=title)
    wait_until(lambda: world.call("sessions/get", id=id)["state"] == ("waiting" if title == "Waits" else "idle"))
    return id


def test_the_keyboard_alone_gets_around(tab, world):
    page, press = tab.page, tab.page.keyboard.press
    for title in ("Waits", "Mend the cart", "Paint the shop"):
        session_titled(world, title)
    tab.open("/settings")
    expect(page).to_have_title("(3) Theme · Settings · Splashdeck")
    press("Tab")
    expect(page.get_by_role("link", name="Skip to the page")).to_be_in_viewport()
    press("Enter")
    expect(page.get_by_role("main")).to_be_focused()

    def row(name):
        return tab.sidebar.get_by_role("link", name=name)

    expect(row("Waits")).to_contain_text("Needs you")
    expect(row("Mend the cart").get_by_role("img", name="Not reviewed")).to_be_visible()
    for key in ("Alt+l", "ArrowDown", "ArrowDown"):
        press(key)
    expect(row("Mend the cart")).to_be_focused()
    for key in ("Control+k", "Escape", "Alt+n"):
        press(key)
    expect(tab.dialog).to_contain_text("New session")
    press("Escape")
    expect(row("Mend the cart")).to_be_focused()
    press("ArrowLeft")
    press("ArrowLeft")
    expect(tab.sidebar.get_by_role("listitem")).to_have_text([re.compile("Waits")])
    press("ArrowRight")

    press("Control+k")
    expect(tab.dialog.get_by_role("option", name="New session").last).to_contain_text("Alt+N")
    tab.check_accessibility()
    page.keyboard.type("mend crt")
    press("Enter")
    expect(page).to_have_title("(3) Mend the cart · shop · Splashdeck")
    press("Alt+ArrowUp")
    expect(row("Paint the shop")).to_have_attribute("aria-current", "page")
    press("Alt+a")
    expect(tab.request).to_be_visible()
    page.go_back()
    expect(page).to_have_title(re.compile("Paint the shop"))
    page.go_forward()
    expect(page).to_have_title(re.compile("Waits"))

    press("Control+b")
    page.reload()
    expect(tab.button("Open the sidebar")).to_be_visible()
    expect(tab.sidebar).to_be_hidden()
    press("Control+k")
    page.keyboard.type("theme dark")
    press("Enter")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_keys_that_come_before_a_dialog_has_loaded_do_not_reach_the_prompt(tab, world):
    page, held = tab.page, []
    tab.start_session(worktree=False)
    tab.prompt.fill("Not yet")
    page.route("**/assets/NewTaskDialog*.js", lambda route: held.append(route))
    with page.expect_request("**/assets/NewTaskDialog*.js"):
        page.keyboard.press("Alt+t")
    page.keyboard.type(" for the task\n")
    page.keyboard.press("Escape")
    expect(tab.prompt).to_be_focused()
    expect(tab.prompt).to_have_value("Not yet")

    page.keyboard.press("Alt+t")
    expect(page.get_by_role("alertdialog")).to_be_attached()
    wait_until(lambda: page.title() and held)[0].continue_()
    expect(tab.dialog.get_by_label("Request")).to_be_focused()
    page.keyboard.press("Escape")
    expect(tab.prompt).to_be_focused()
    assert "session/prompt" not in world.methods()


def test_a_phone_has_a_drawer_and_an_unknown_address_has_a_page(tab):
    tab.phone()
    tab.open("/settings/nothing")
    expect(tab.page.get_by_role("heading", name="No such page")).to_be_visible()
    tab.check_accessibility()
    tab.button("Open the sidebar").click()
    expect(tab.sidebar.locator(":focus")).to_have_count(1)
    tab.check_accessibility()
    tab.page.keyboard.press("Escape")
    expect(tab.button("Open the sidebar")).to_be_focused()
    tab.page.keyboard.press("Enter")
    tab.sidebar.get_by_role("link", name="Settings").click()
    expect(tab.sidebar).to_be_hidden()
    tab.page.get_by_role("radio", name="Dark").check()
    tab.page.reload()
    expect(tab.page.get_by_role("radio", name="Dark")).to_be_checked()


def test_the_gallery_shows_every_exhibit_and_the_primitives_work(tab):
    page, press = tab.page, tab.page.keyboard.press
    tab.open("/gallery")
    links, exhibit = (
        page.get_by_role("navigation", name="Exhibits").get_by_role("link"),
        page.get_by_label("Exhibit", exact=True),
    )
    expect(links).to_have_count(len(list(SOURCE.rglob("*.gallery.svelte"))))
    tab.check_accessibility()
    for link in links.all():
        link.click()
        expect(exhibit.get_by_role("heading").first).to_have_text(link.inner_text())
        expect(exhibit.get_by_text("Loading the exhibit")).to_have_count(0)
        expect(exhibit.get_by_text("Could not load the exhibit")).to_have_count(0)

    links.get_by_text("ui/Primitives").click()
    page.get_by_role("tab", name="Changes").press("ArrowLeft")
    expect(page.get_by_role("tab", name="prices.py", selected=True)).to_be_focused()
    press("Delete")
    expect(page.get_by_role("tab", name="Changes")).to_be_focused()
    page.get_by_title("Close cart.py").click()
    expect(page.get_by_role("tab")).to_have_count(1)

    splitter = page.get_by_role("separator")
    splitter.press("ArrowRight")
    expect(splitter).to_have_attribute("aria-valuenow", "176")
    splitter.drag_to(tab.sidebar)
    expect(splitter).to_have_attribute("aria-valuenow", "80")

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.button("Copy the sample").click()
    expect(tab.button("Copy the sample")).to_have_attribute("title", "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "splashdeck demo"
    tab.check_accessibility()

    tab.button("Open a picker").click()
    page.keyboard.type("ch")
    press("Enter")
    expect(exhibit).to_contain_text("Picked: cherry")
    tab.button("Open a dialog").click()
    tab.button("Done").click()
    expect(tab.button("Open a dialog")).to_be_focused()
    tab.button("Try again").click()
    expect(exhibit).to_contain_text("Loaded at the second try.")
