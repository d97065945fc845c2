import base64

from playwright.sync_api import expect

from tests.support.steps import PNG, quota, say, update

TRANSFER = """(files) => {
  const data = new DataTransfer();
  for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
  return data;
}"""
DROP = """(target, dataTransfer) => ["dragover", "drop"].map((type) =>
  target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true })))"""
PASTE = "(field, clipboardData) => field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))"


def compose_and_confirm(tab, text):
    """Enter while an input method composes, and then as WebKit sends it: after the end, with only its code to tell."""
    devtools = tab.page.context.new_cdp_session(tab.page)
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter"}
    devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
    devtools.send("Input.dispatchKeyEvent", {**enter, "windowsVirtualKeyCode": 13})
    devtools.send("Input.insertText", {"text": text})
    # Only a key that carries its character submits a form. In a text area, that would be a line break.
    character = {"type": "keyDown", "text": "\r"} if tab.page.locator("input:focus").count() else {}
    devtools.send("Input.dispatchKeyEvent", {**enter, **character, "windowsVirtualKeyCode": 229})


def test_the_enter_of_an_input_method_sends_no_prompt_and_submits_no_form(tab, world):
    tab.go("/login")
    tab.page.evaluate(
        "addEventListener('submit', (e) => (e.preventDefault(), e.stopPropagation(), sent++), true); sent = 0"
    )
    tab.page.get_by_label("Token").focus()
    compose_and_confirm(tab, "鍵")
    assert tab.page.evaluate("sent") == 0
    tab.page.keyboard.press("Enter")
    assert tab.page.evaluate("sent") == 1

    tab.start_session()
    tab.prompt.press_sequentially("one")
    tab.prompt.press("Shift+Enter")
    compose_and_confirm(tab, "二")
    tab.prompt.press_sequentially("three")
    tab.prompt.press("Enter")
    expect(tab.entries("turn_end")).to_contain_text("Finished")
    expect(tab.prompt).to_have_value("")
    assert world.prompts() == [[{"type": "text", "text": "one\n二three"}]]


def test_the_agents_settings_commands_and_usage_are_offered(tab, world):
    modes = [{"id": "ask", "name": "Ask"}, {"id": "plan", "name": "Plan", "description": "Reads, and changes nothing"}]
    models = [{"modelId": f"m{n}", "name": f"Model {n}", "description": f"From maker {n % 7}"} for n in range(300)]
    offers = {
        "modes": {"currentModeId": "ask", "availableModes": modes},
        "models": {"currentModelId": "m150", "availableModels": models},
    }
    world.manner({"offers": offers})
    tab.start_session()
    choices = tab.page.get_by_role("listbox").get_by_role("option")
    tab.button("Mode: Ask").press("Enter")
    expect(choices).to_contain_text(["Ask", "Reads, and changes nothing"])
    tab.check_accessibility()
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")
    expect(tab.button("Mode: Plan")).to_be_enabled()
    expect(tab.prompt).to_be_focused()

    tab.button("Model: Model 150").click()
    expect(choices.nth(150)).to_be_in_viewport()
    tab.page.keyboard.type("29 model")
    expect(choices).to_have_count(13)
    tab.check_accessibility()
    tab.page.keyboard.press("Enter")
    expect(tab.button("Model: Model 29")).to_be_enabled()
    assert world.methods()[-2:] == ["session/set_mode", "session/set_model"]

    meters = tab.page.get_by_role("group", name="Usage")
    expect(meters).to_have_text("")
    commands = [{"name": name, "description": f"What {name} does"} for name in ("compact", "review", "rewind")]
    usage = update("usage_update", used=42_000, size=200_000, cost={"amount": 0.5, "currency": "USD"})
    limits = quota(
        {"meterId": "week", "label": "Week", "usedPercent": 90, "resetsAt": "2099-01-15T12:00:00Z"},
        {"meterId": "past", "label": "Past", "usedPercent": 99, "resetsAt": "2001-01-15T12:00:00Z"},
    )
    tab.turn(update("available_commands_update", availableCommands=commands), usage, limits, say("Hello."))
    expect(meters).to_have_text("Week 90%, resets Jan 15, 2099 Context 42K / 200K $0.50")
    tab.prompt.fill("/re")
    expect(choices).to_contain_text(["/review", "/rewind"])
    tab.check_accessibility()
    tab.prompt.press("ArrowDown")
    tab.prompt.press("Enter")
    expect(tab.prompt).to_have_value("/rewind ")


def test_files_are_mentioned_pasted_dropped_and_picked_and_outlast_the_tab(tab, world):
    world.commit({"my notes.txt": "Remember\n"})
    world.manner({"capabilities": {"promptCapabilities": {"image": True, "embeddedContext": True}}})
    tab.start_session(worktree=False)
    tray = tab.page.get_by_role("list", name="Attached to the prompt").get_by_role("listitem")

    def drop(files):
        assert tab.header.evaluate(DROP, tab.page.evaluate_handle(TRANSFER, files)) == [False, False]

    tab.prompt.press_sequentially("Read @notes")
    expect(tab.page.get_by_role("listbox", name="Files").get_by_role("option")).to_have_text(["my notes.txt"])
    tab.check_accessibility()
    tab.prompt.press("Tab")
    tab.prompt.evaluate(PASTE, tab.page.evaluate_handle(TRANSFER, [["shot.png", list(PNG)]]))
    expect(tray.locator("img")).to_have_js_property("naturalWidth", 1)
    drop([["log.txt", list(b"It broke")], ["empty", 0]])
    expect(tab.button("Remove empty")).to_be_visible()
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Attach files").click()
    chooser.value.set_files({"name": "picked.bin", "mimeType": "application/octet-stream", "buffer": b"\0"})
    tab.button("Remove picked.bin").click()
    tab.button("Remove empty").click()

    drop([[f"{n}.txt", 1] for n in range(19)])
    expect(tab.alert).to_contain_text("up to 20 files, and this would make 21")
    drop([["small", 1], ["huge.mov", 10 * 2**20 + 1]])
    expect(tab.alert).to_contain_text("huge.mov is larger than 10 MiB")
    expect(tray).to_have_text(["shot.png", "log.txt"])
    tab.check_accessibility()

    other = tab.page.context.new_page()
    other.goto(tab.page.url)
    expect(other.get_by_label("Prompt", exact=True)).to_have_value('Read @"my notes.txt" ')
    other.get_by_role("button", name="Send", exact=True).click()
    expect(tab.entries("turn_end")).to_be_visible()
    expect(tab.prompt).to_have_value("")
    expect(tray).to_have_count(0)
    [blocks] = world.prompts()
    assert [base64.b64decode(block["data"]) for block in blocks if block["type"] == "image"] == [PNG]
    assert "It broke" in str(blocks)
    assert str(world.repo / "my notes.txt") in str(blocks)


def test_earlier_prompts_are_recalled_and_the_draft_lasts_until_signing_out(tab):
    tab.start_session()
    tab.turn(say("Yes."), prompt="Two\nlines")
    tab.turn(say("Yes."), prompt="Latest")
    tab.prompt.fill("Half a thought")
    for text in ("Latest", "Two\nlines", "Two\nlines"):
        tab.prompt.press("ArrowUp")
        expect(tab.prompt).to_have_value(text)
    tab.page.reload()
    tab.button("Go back to it").click()
    expect(tab.prompt).to_have_value("Half a thought")

    tab.prompt.press("ArrowUp")
    expect(tab.prompt).to_have_value("Two\nlines")
    tab.prompt.press("Enter")
    expect(tab.entries("turn_end")).to_have_count(3)
    expect(tab.prompt).to_have_value("Half a thought")

    tab.button("Sign out").click()
    expect(tab.page.get_by_label("Token")).to_be_visible()
    assert "thought" not in tab.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_prompt_whose_fate_is_unknown_stays_in_the_composer_and_is_not_sent_again(tab, world):
    def relay(page):
        server = page.connect_to_server()

        def forward(message):
            if '"sessions/prompt"' in message:
                server.on_message(lambda _: page.close())
            server.send(message)

        page.on_message(forward)

    tab.page.route_web_socket("**/api", relay)
    tab.start_session()
    tab.send("Only once")
    expect(tab.alert.filter(has_text="may have been carried out")).to_be_visible()
    expect(tab.entries("turn_end")).to_be_visible()
    tab.page.reload()
    expect(tab.button("Send")).to_be_enabled()
    expect(tab.prompt).to_have_value("Only once")
    assert len(world.prompts()) == 1
