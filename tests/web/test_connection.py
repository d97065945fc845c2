from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.proxy import Proxy
from tests.support.steps import ask, command, say, wait_for_file
from tests.support.world import wait_until
from tests.web.browser import UNREACHABLE
from tests.web.terminal import Terminal


@pytest.fixture
def proxy(tab, world):
    """The tab shows a session through it."""
    Terminal.use_bash(world)
    tab.allow_errors(UNREACHABLE, "ERR_SOCKET_NOT_CONNECTED")
    tab.page.clock.install()
    tab.start_session()
    with Proxy(world.daemon().port) as proxy:
        tab.open(urlsplit(tab.page.url).path, proxy.url)
        expect(tab.prompt).to_be_visible()
        yield proxy


def test_what_happens_during_a_dropped_connection_appears_once_and_nothing_is_sent_again(tab, world, proxy):
    (terminal := Terminal(tab.page)).open()
    terminal.run(f"echo before-$((0 + 1)); until [ -e {world.root}/go ]; do sleep 0.1; done; echo during-$((1 + 1))")
    terminal.shows("before-1")
    world.play(say("Before. "), wait_for_file(world.root / "go"), say("During."), ask(command("make")), say("After."))
    tab.send("Work")
    expect(tab.entries("agent")).to_have_text("Before.")
    expect(tab.prompt).to_have_value("")
    tab.prompt.fill("A draft")

    proxy.drop()
    expect(tab.page.get_by_text("cannot be reached")).to_be_visible()
    expect(tab.button("New terminal")).to_be_disabled()
    terminal.run("echo typed offline")
    tab.check_accessibility()
    (world.root / "go").touch()
    wait_until(lambda: world.call("sessions/list")[0]["state"] == "waiting")
    proxy.restore()
    tab.page.evaluate("dispatchEvent(new Event('online'))")

    expect(tab.request).to_have_count(1)
    expect(tab.entries("agent")).to_have_text(["Before. During."])
    expect(tab.prompt).to_have_value("A draft")
    terminal.shows("during-2")
    terminal.run("echo after-$((1 + 2))")
    terminal.shows("after-3")
    assert [terminal.count(text) for text in ("before-1", "during-2", "offline")] == [1, 1, 0]
    assert world.methods().count("session/prompt") == 1
    expect(tab.page.get_by_text("has restarted")).to_be_hidden()


def test_a_connection_that_dies_without_an_error_is_noticed_and_the_page_catches_up(tab, world, proxy):
    world.play(say("Started. "), wait_for_file(world.root / "go"), say("Long " * 10_000 + "finished."))
    tab.send("Work")
    expect(tab.entries("agent")).to_have_text("Started.")

    proxy.stall()
    (world.root / "go").touch()
    wait_until(lambda: world.call("sessions/list")[0]["outcome"] == "completed")
    tab.page.clock.run_for(15_000)
    expect(tab.page.get_by_text("cannot be reached")).to_be_visible()
    expect(tab.button("Stop")).to_be_disabled()
    tab.button("Retry now").click()

    proxy.restore()
    expect(tab.entries("turn_end")).to_have_count(1)
    expect(tab.entries("agent")).to_contain_text("finished.")
    expect(tab.page.get_by_text("cannot be reached")).to_be_hidden()

    tab.allow_errors("status of 404")
    tab.page.route("**/assets/TerminalPane*", lambda route: route.fulfill(status=404))
    tab.button("Terminal").click()
    expect(tab.page.get_by_text("Part of the page could not be loaded.")).to_be_visible()
    tab.page.unroute_all()
    with tab.page.expect_navigation():
        tab.button("Reload the page").click()
    Terminal(tab.page).open()
