"""The bridge in Chromium, over WebView2's kind of channel, with a stand-in for the window around it."""

import json
from unittest.mock import Mock

from playwright.sync_api import expect

from splashdeck.desktop.bridge import Bridge, Notify
from splashdeck.desktop.visits import origin_of
from tests.support import steps as s
from tests.support.world import wait_until


class Window:
    def __init__(self, tab, origin):
        self.page, self.notifier = tab.page, Mock()
        self.frame = Mock(run=self.run)
        self.bridge = Bridge(self.frame, self.notifier, tab.world.root / "storage.json", origin)
        self.page.add_init_script("sent = []; chrome = { webview: { postMessage: (message) => sent.push(message) } }")
        self.scripts = self.page.context.new_cdp_session(self.page)

    def run(self, script):
        asked = {"expression": script, "allowUnsafeEvalBlockedByCSP": False}
        assert "exceptionDetails" not in self.scripts.send("Runtime.evaluate", asked)

    def loaded(self):
        self.run(self.bridge.script("edgechromium"))

    def serve_until(self, condition):
        def served():
            for key, fields, _ in self.page.evaluate("sent.splice(0)"):
                self.bridge.handle(self.bridge.read(key, json.loads(fields)))
            return condition()

        wait_until(served)


def test_the_page_uses_its_windows_dialog_and_notifications(tab, world):
    window, page = Window(tab, world.daemon().url), tab.page
    id = world.call("sessions/create", folder=str(world.repo))["id"]
    tab.open("/library")
    tab.button("Add project").click()
    field = tab.dialog.get_by_role("combobox")
    expect(field).to_be_visible()
    expect(tab.button("Browse…")).to_have_count(0)

    window.loaded()
    window.frame.choose_folder.return_value = chosen = f"{world.home}/'\"); \\ é"
    tab.button("Browse…").click()
    window.serve_until(lambda: window.frame.choose_folder.called)
    expect(field).to_have_value(chosen)

    # The page tells only of what is raised once its alerts have loaded.
    wait_until(lambda: page.evaluate("localStorage['splashdeck.notify']") == "true")
    expect(page.get_by_text("Loading notifications")).to_have_count(0)
    world.play(s.ask(s.command("make")))
    world.call("sessions/prompt", id=id, text="Build <b>it</b>")
    window.serve_until(lambda: window.notifier.show.called)
    _, title, _, click = window.notifier.show.call_args.args
    click()
    expect(page).to_have_url(f"{world.daemon().url}/sessions/{id}")
    assert (title, window.frame.come_forward.call_count) == ("Build <b>it</b>", 1)


def test_storage_follows_the_daemon_to_another_origin_and_a_stranger_gets_no_bridge(tab, world):
    window, page = Window(tab, home := world.daemon().url), tab.page
    tab.go("/login")
    window.loaded()
    page.evaluate("localStorage.setItem('splashdeck.theme', 'dark')")
    window.serve_until(lambda: (file := world.root / "storage.json").exists() and "dark" in file.read_text())

    page.goto(other := f"{home.replace('127.0.0.1', 'localhost')}/login")
    page.evaluate("addEventListener('pagehide', () => (localStorage.had = typeof splashdeckWindow))")
    with page.expect_navigation(url=f"{home}/login?next=/"):
        window.loaded()
    page.goto(other)
    assert page.evaluate("localStorage.had") == "undefined"

    window.bridge.origin = origin_of(other)
    with page.expect_navigation():
        window.loaded()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_only_keyed_messages_count_and_only_web_links_leave(tmp_path):
    bridge = Bridge(frame := Mock(), Mock(), tmp_path / "storage.json", "http://127.0.0.1:4780")
    fields = {"type": Notify.__name__, "id": "1", "title": "", "body": ""}
    assert [bridge.read(key, fields) for key in ("", "pywebviewMoveWindow", "é", None)] == [None] * 4
    for url in ("file:///etc", "ms-msdt:x", "http://127.0.0.1:4780/tasks", "http://127.0.0.1:4780@example.test/"):
        bridge.open(url)
    assert [(name, *words) for name, words, _ in frame.method_calls] == [
        ("load", "http://127.0.0.1:4780/tasks"),
        ("browse", "http://127.0.0.1:4780@example.test/"),
    ]
