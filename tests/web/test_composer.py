from playwright.sync_api import expect

from tests.support.steps import say, update
from tests.support.world import wait_until


def test_only_a_plain_enter_sends_and_a_draft_survives_a_reload(tab):
    tab.start_session()
    tab.prompt.press_sequentially("one")
    tab.prompt.press("Shift+Enter")
    tab.prompt.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    tab.prompt.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    tab.prompt.press_sequentially("two")
    tab.page.reload()
    expect(tab.prompt).to_have_value("one\ntwo")
    tab.prompt.press("Enter")
    expect(tab.entries("turn_end")).to_contain_text("Finished")
    expect(tab.prompt).to_have_value("")
    assert tab.entries("user").all_inner_texts() == ["one\ntwo"]


def test_the_agents_modes_commands_and_usage_are_offered(tab, world):
    modes = [{"id": "ask", "name": "Ask"}, {"id": "plan", "name": "Plan"}]
    world.manner({"offers": {"modes": {"currentModeId": "ask", "availableModes": modes}}})
    tab.start_session()
    tab.page.get_by_label("Mode").select_option(label="Plan")
    wait_until(lambda: "session/set_mode" in world.methods())
    expect(tab.page.get_by_label("Mode")).to_have_value("plan")

    commands = [{"name": name, "description": ""} for name in ("compact", "review", "rewind")]
    usage = update("usage_update", used=42_000, size=200_000, cost={"amount": 0.5, "currency": "USD"})
    tab.turn(update("available_commands_update", availableCommands=commands), usage, say("Hello."))
    expect(tab.page.get_by_role("main")).to_contain_text("42K / 200K $0.50")
    tab.prompt.fill("/re")
    expect(tab.page.get_by_role("listbox").get_by_role("option")).to_have_text(["/review", "/rewind"])
    tab.prompt.press("ArrowDown")
    tab.prompt.press("Enter")
    expect(tab.prompt).to_have_value("/rewind ")
