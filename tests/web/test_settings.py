import json
import shlex

from playwright.sync_api import expect


def test_a_shortcut_is_recorded_refused_moved_and_reset(tab):
    page, press = tab.page, tab.page.keyboard.press
    tab.open("/settings/shortcuts")
    main = page.get_by_role("main")
    palette, sidebar = (
        page.get_by_role("button", name=f"Shortcut for {title}")
        for title in ("Show all commands", "Show or hide the sidebar")
    )
    palette.click()
    for key, answer in (("g", "G is needed for typing"), ("Control+t", "Ctrl+T belongs to the browser")):
        press(key)
        expect(main).to_contain_text(answer)
    press("Control+b")
    expect(main).to_contain_text("Ctrl+B already runs “Show or hide the sidebar”")
    tab.check_accessibility()
    tab.button("Use it here instead").click()
    page.reload()
    expect(sidebar).to_contain_text("None")
    press("Control+b")
    expect(tab.dialog).to_be_visible()
    press("Escape")
    tab.button("Reset: Show all commands").click()
    expect(palette).to_contain_text("Ctrl+K")
    tab.button("Unbind: Show all commands").click()
    expect(palette).to_contain_text("None")
    tab.button("Reset all").click()
    tab.button("Really reset all?").click()
    expect(sidebar).to_contain_text("Ctrl+B")

    page.add_init_script("Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })")
    page.reload()
    expect(palette).to_contain_text("⌘K")
    press("Meta+k")
    expect(tab.dialog).to_be_visible()


def test_an_agent_is_tested_given_arguments_and_looked_into(tab, world):
    page, frames = tab.page, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(str(frame))))
    given = world.root / "given"
    world.program("gemini", f'printf "%s\\n" "$@" > {given}; exec {shlex.join(world.fake_command)}')
    world.program("npx", f"touch {world.root / 'fetched'}")
    world.configure('[agents.gemini]\ncommand = ["gemini", "--acp", "--token", "hunter2"] # mine')
    server = {"url": "https://docs.test/mcp?k=hunter2", "headers": {"X-Team": "hunter2"}}
    world.commit(
        {".gemini/settings.json": json.dumps({"mcpServers": {"docs": server}}), ".gemini/commands/a.toml": "?"}
    )
    world.call("projects/add", folder=str(world.repo))
    tab.open("/settings/agents")
    main = page.get_by_role("main")
    expect(main.get_by_role("link", name="Goose")).to_contain_text("Not found")
    tab.check_accessibility()
    main.get_by_role("link", name="Amp").click()
    expect(main).to_contain_text("npx downloads amp-acp@")
    expect(main).to_contain_text("does not know where Amp keeps these")
    assert not (world.root / "fetched").exists()
    page.go_back()

    main.get_by_role("link", name="Gemini CLI").click()
    secret = page.get_by_label("Argument 3", exact=True)
    secret.fill("[redacted]x")
    secret.press("Enter")
    expect(tab.alert).to_contain_text("in place of a secret")
    tab.button("Discard").click()
    tab.button("Add an argument").click()
    page.keyboard.type("$HOME and more")
    page.keyboard.press("Enter")
    expect(main).to_contain_text("Saved.")
    assert '"--token", "hunter2", "$HOME and more"] # mine' in world.config.read_text()
    tab.button("Test the connection").click()
    expect(main).to_contain_text("It answers. Version 1.2.3.")
    assert given.read_text().splitlines() == ["--acp", "--token", "hunter2", "$HOME and more"]

    page.get_by_label("Project", exact=True).select_option(label="With shop")
    page.get_by_role("tab", name="MCP servers").click()
    page.reload()
    expect(page.get_by_role("tabpanel")).to_contain_text("https://docs.test/mcp?[redacted] Sets X-Team")
    expect(main).to_contain_text("a.toml, line 1: not valid TOML.")
    tab.check_accessibility()
    assert any("docs.test" in frame for frame in frames)
    assert not any("hunter2" in frame for frame in frames)
