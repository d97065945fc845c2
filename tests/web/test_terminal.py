import re

from playwright.sync_api import expect

from tests.web.terminal import Terminal

ASK = r"printf '\033[6n'; read -sdR at; echo answered-$((1 + 1))"


def test_a_terminal_survives_a_reload_and_a_second_tab_and_each_query_is_answered_once(tab, world):
    Terminal.use_bash(world)
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.start_session()
    (terminal := Terminal(tab.page)).open()
    tab.page.evaluate("navigator.clipboard.writeText('echo pasted-$((2 + 2))\\x1b')")
    terminal.run(rf"printf '\033]52;c;ZXZpbA==\a\033[38;2;200;0;100m%s\033[m\n' pink-$((0 + 1)); {ASK}")
    terminal.shows("answered-2")
    expect(terminal.rows.get_by_text("pink-1")).to_have_css("color", "rgb(200, 0, 100)")
    tab.page.keyboard.press("Control+Shift+V")
    terminal.shows("echo pasted")
    tab.page.keyboard.press("Enter")
    terminal.shows("pasted-4")
    box = terminal.rows.get_by_text("pink-1").bounding_box()
    tab.page.mouse.dblclick(box["x"] + 5, box["y"] + 5)
    tab.page.keyboard.press("Control+Shift+C")
    assert tab.page.evaluate("navigator.clipboard.readText()") == "pink-1"
    tab.check_accessibility()

    tab.page.reload()
    terminal.shows("pasted-4")
    (other := Terminal(tab.page.context.new_page())).page.goto(tab.page.url)
    other.open()
    other.run(ASK.replace("1 + 1", "1 + 2"))
    terminal.shows("answered-3")
    other.page.close()
    terminal.run("echo last-$((2 + 3))")
    terminal.shows("last-5")
    assert [terminal.count(text) for text in ("pink-1", "answered-2", "not found", ";1R")] == [1, 1, 0, 0]

    # The top of its screen is drawn once, and is long gone from the scrollback.
    terminal.run("vim -u NONE colour.txt")
    terminal.shows("colour = red")
    tab.page.keyboard.insert_text(r":call echoraw(repeat(nr2char(27) . '[m', 300000)) | echo 'flood' . 'ed'")
    tab.page.keyboard.press("Enter")
    terminal.shows("flooded")
    tab.page.reload()
    terminal.shows("colour = red")
    expect(terminal.tabs).to_have_text(["vim"])
    terminal.run(":q")
    terminal.run("yes")
    terminal.shows("yyyyyyyy")
    tab.page.keyboard.press("Control+c")
    terminal.shows("ready>")


def test_terminals_are_opened_sized_and_closed_from_the_keyboard_and_on_a_phone(tab, world):
    Terminal.use_bash(world)
    tab.start_session()
    (terminal := Terminal(tab.page)).open()
    terminal.run("echo first-$((0 + 1)); sleep 300")
    expect(terminal.tabs).to_have_text(["sleep"])
    tab.button("New terminal").click()
    expect(terminal.tabs).to_have_text(["sleep", "bash"])
    expect(terminal.rows).to_have_text(re.compile(r"^ready>\s*$"))

    grip = tab.page.get_by_role("separator", name="Terminal height")
    grip.press("End")
    expect(terminal.region).to_have_css("height", "660px")
    grip.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(600, 450)
    tab.page.mouse.up()
    assert abs(terminal.region.bounding_box()["height"] - 450) < 3
    tab.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    terminal.run("echo rows=$(stty size)")
    terminal.shows(f"rows={terminal.rows.locator('> div').count()} ")

    tab.page.keyboard.press("Shift+Escape")
    tab.page.keyboard.press("ArrowLeft")
    expect(terminal.tabs.first).to_be_focused()
    terminal.shows("first-1")
    tab.page.keyboard.press("Delete")
    expect(tab.dialog).to_contain_text("still running sleep")
    tab.check_accessibility()
    tab.button("End and close").press("Enter")
    expect(terminal.tabs).to_have_text(["bash"])
    expect(terminal.input).to_be_focused()

    tab.page.keyboard.press("Control+`")
    expect(tab.prompt).to_be_focused()
    tab.page.keyboard.press("Control+`")
    terminal.shows("rows=")

    tab.phone()
    terminal.run("cat")
    expect(terminal.tabs).to_have_text(["cat"])
    tab.button("Ctrl").click()
    tab.page.keyboard.press("d")
    expect(terminal.tabs).to_have_text(["bash"])
    tab.check_accessibility()
    terminal.run("exit 3")
    expect(terminal.region).to_contain_text("The shell exited with status 3.")
    terminal.region.get_by_title("Close bash").click()
    expect(terminal.region).to_be_hidden()
    expect(tab.prompt).to_be_focused()
