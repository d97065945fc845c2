import json
import signal

from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.traces import WORD, traces
from tests.support.world import wait_until
from tests.web.browser import UNREACHABLE, Tab

# A test cannot see or click the system's notifications, so this stand-in records them.
RECORDER = """
window.shown = [];
window.Notification = class {
  static get permission() { return localStorage.permission ?? "default"; }
  static async requestPermission() { return (localStorage.permission = "granted"); }
  constructor(title, { body }) { shown.push(Object.assign(this, { title, body, open: true })); }
  close() { this.open = false; }
};
window.chimes = 0;
window.AudioContext = class extends AudioContext { constructor() { super(); chimes++; } };
"""
SETTLED_MS = 1800


def raise_item(world, title, *steps):
    id = world.call("sessions/create", folder=str(world.repo), worktree=False)["id"]
    world.play(*steps)
    world.call("sessions/prompt", id=id, text=title)
    wait_until(lambda: world.call("sessions/get", id=id)["attention"])
    return id


def test_the_queue_tells_once_and_is_worked_through_from_the_keyboard(tab, world):
    page, press = tab.page, tab.page.keyboard.press
    page.context.add_init_script(RECORDER)
    raise_item(world, "Old work", s.say("Done."))
    raise_item(world, "Crashes", s.crash(3))
    tab.open("/settings/notifications")
    assert page.evaluate("Notification.permission") == "default"
    tab.button("Turn notifications on").click()
    page.get_by_label("Play a sound").check()
    tab.check_accessibility()
    other = Tab(page.context.new_page(), world)
    other.go("/settings")
    expect(other.page).to_have_title("(2) Theme · Settings · Splashdeck")

    def shown():
        notices = "shown.map(({ title, body, open }) => [title, body, open])"
        return page.evaluate(notices) + other.page.evaluate(notices)

    id = raise_item(world, "Clean\u202e up", s.ask(s.command("make clean\nrm -r build")), s.say("Done."))
    wait_until(shown)
    page.wait_for_timeout(SETTLED_MS)
    assert shown() == [["Clean\ufffd up", "fake · Asks for permission: make clean", True]]
    assert page.evaluate("chimes") + other.page.evaluate("chimes") == 1
    teller = page if page.evaluate("shown.length") else other.page
    teller.evaluate("shown[0].onclick(); shown[0].open = true")
    expect(teller).to_have_url(f"{world.daemon().url}/sessions/{id}")

    tab.sidebar.get_by_role("link", name="Needs attention 3").click()
    items = page.get_by_role("main").get_by_role("listitem")
    expect(items).to_contain_text(["Asks for permission", "Failed", "Finished"])
    expect(tab.button("Answer")).to_be_focused()
    press("Enter")
    expect(tab.request).to_contain_text("rm -r build")
    expect(tab.request).to_have_attribute("data-armed", "true")
    tab.check_accessibility()
    press("1")
    expect(items).to_contain_text(["Failed", "Old work", "Clean"])
    assert [notice[2] for notice in shown()] == [False]
    other.page.close()
    expect(tab.button("Reconnect")).to_be_focused()
    press("ArrowDown")
    press("Delete")
    expect(items).to_contain_text(["Failed", "Clean"])
    expect(page).to_have_title("(2) Needs attention · Splashdeck")

    raise_item(world, "Cut off", s.ask(s.command("make")))
    tab.phone()
    tab.button("Answer").click()
    expect(tab.request).to_be_visible()
    tab.allow_errors(UNREACHABLE)
    world.kill_daemon()
    world.daemon()
    expect(items.filter(has_text="Cut off")).to_contain_text("Interrupted")
    expect(tab.request).to_be_hidden()
    tab.check_accessibility()
    items.filter(has_text="Cut off").get_by_role("button", name="Reconnect").click()
    expect(page).to_have_title("(2) Cut off · shop · Splashdeck")
    assert other.unexpected_errors() == []


def test_a_workbench_with_no_history_leaves_no_word_in_the_browser_or_on_disk(tab, world):
    command = world.start("web", "--no-history", "--no-open", "--json")
    tab.page.goto(json.loads(command.stdout.readline())["url"])
    expect(tab.sidebar).to_contain_text("No history")
    tab.sidebar.get_by_role("button", name="New session", exact=True).click()
    tab.button("Start session").click()
    tab.turn(s.say(WORD), prompt=WORD)
    tab.prompt.fill(f"More {WORD}")
    expect(tab.page).to_have_title("(1) shop · Splashdeck")
    assert WORD not in tab.page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")
    tab.page.close()
    command.send_signal(signal.SIGINT)
    result = world.finish(command)
    assert (result.code, "The work is kept in" in result.err, traces(world)) == (0, True, [])
