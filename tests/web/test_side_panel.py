import base64
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.support.proxy import Proxy
from tests.support.steps import IMAGE_BLOCK, ask, command, edit, say, stderr
from tests.web.browser import UNREACHABLE

CODE = "".join(f"def step_{number}(): pass\n" for number in range(1, 5001))
HOSTILE = '<img src=x onerror="window.pwned=1">[a](javascript:window.pwned=1)'


def strip(tab, name):
    return tab.page.get_by_role("tab", name=name, exact=True)


def row(tab, name):
    return tab.page.get_by_role("treeitem", name=name)


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)


def quick_open(tab, typed):
    press(tab, "Control+p")
    tab.dialog.get_by_role("combobox").fill(typed)
    press(tab, "Enter")


def test_files_are_browsed_from_the_keyboard_stay_live_and_survive_a_reload(tab, world):
    world.commit({"src/steps.py": CODE, "src/util.py": "old = 1\n", ".gitignore": "dist/\n"})
    folder, page = Path(tab.start_session()["folder"]), tab.page
    content, tree = page.get_by_role("group", name="Content"), page.get_by_role("tree")
    strip(tab, "Files").click()
    tree.focus()
    press(tab, "ArrowRight")
    expect(row(tab, "steps.py")).to_have_attribute("aria-level", "2")

    (folder / "dist").mkdir()
    (folder / "src/new.py").write_text("")
    expect(row(tab, "new.py")).to_contain_text("added")
    expect(row(tab, "dist")).to_contain_text("ignored")
    press(tab, "u")
    tab.check_accessibility()
    press(tab, "Enter")
    expect(content).to_be_focused()
    expect(content).to_have_text("old = 1")
    (folder / "src/util.py").write_text("new = 2\n")
    expect(content).to_have_text("new = 2")

    quick_open(tab, "stps:4000")
    marked = content.locator("[aria-current]")
    expect(marked.locator(".code-name")).to_have_text("step_4000")
    expect(marked).to_be_in_viewport()
    expect(tab.prompt).to_be_in_viewport()
    assert content.locator(".line").count() < 300
    tab.check_accessibility()

    splitter = page.get_by_role("separator", name="Width of the side panel")
    splitter.press("Home")
    narrow = splitter.get_attribute("aria-valuemin")
    expect(page).to_have_url(re.compile(r"\?panel=files&file=src/steps.py&line=4000$"))
    page.reload()
    expect(marked).to_be_in_viewport()
    expect(splitter).to_have_attribute("aria-valuenow", narrow)
    page.get_by_label("Go to line").fill("12")
    press(tab, "Enter")
    expect(marked).to_be_in_viewport()
    tab.button("Use the whole width").click()
    expect(tree).to_be_visible()
    tab.button("Mention in the prompt").click()
    expect(tab.prompt).to_be_focused()
    expect(tab.prompt).to_have_value("@src/steps.py line 12 ")

    press(tab, "Alt+PageUp")
    expect(content).to_have_text("new = 2")
    (folder / "src/util.py").unlink()
    expect(tab.alert).to_contain_text("src/util.py does not exist")
    press(tab, "Alt+w", "Alt+w")
    expect(tree).to_be_focused()
    press(tab, "Alt+p")
    expect(tab.prompt).to_be_focused()
    expect(page).to_have_url(re.compile(r"\?panel=none$"))


def test_hostile_names_and_contents_stay_text_and_other_files_say_what_they_are(tab, world):
    world.commit({f"{HOSTILE}\n\u202e.html": f"{HOSTILE}<script>window.pwned=1</script>\n", "data.bin": "\0"})
    (world.repo / "dot.png").write_bytes(base64.b64decode(IMAGE_BLOCK["data"]))
    (world.repo / "token").symlink_to(world.data.token)
    tab.start_session(worktree=False)
    page = tab.page
    strip(tab, "Files").click()
    expect(row(tab, HOSTILE).locator("mark")).to_have_text(["LF", "U+202E"])
    quick_open(tab, "onerror")
    expect(page.get_by_role("group", name="Content")).to_have_text(f"{HOSTILE}<script>window.pwned=1</script>")
    expect(strip(tab, f"{HOSTILE}‹LF›‹U+202E›.html")).to_be_visible()  # noqa: RUF001
    assert page.locator(".side-panel :is(img, script, a)").count() == 0

    for name, says in (("data.bin", "This file is binary"), ("token", "leads outside the session's folders")):
        strip(tab, "Files").click()
        row(tab, name).click()
        expect(page.get_by_role("tabpanel", name=name)).to_contain_text(says)
    quick_open(tab, "dot")
    expect(page.get_by_role("img", name="dot.png")).not_to_have_js_property("naturalWidth", 0)
    tab.check_accessibility()
    assert page.evaluate("window.pwned") is None


def test_an_open_file_catches_up_and_is_watched_again_after_a_lost_connection(tab, world):
    tab.allow_errors(UNREACHABLE, "ERR_SOCKET_NOT_CONNECTED")
    session = tab.start_session()
    file, content = Path(session["folder"], "colour.txt"), tab.page.get_by_role("group", name="Content")
    with Proxy(world.daemon().port) as proxy:
        tab.open(f"/sessions/{session['id']}?panel=files&file=colour.txt", proxy.url)
        expect(content).to_have_text("colour = red")
        proxy.drop()
        expect(tab.button("Disconnect")).to_be_disabled()
        file.write_text("missed")
        proxy.restore()
        expect(content).to_have_text("missed")
        file.write_text("watched")
        expect(content).to_have_text("watched")
        tab.page.close()


def test_a_review_links_to_its_subject_whose_lost_folder_is_reported(tab, world):
    session = tab.start_session()
    tab.turn(edit("colour.txt", "colour = green\n", ask=False), prompt="Make it green")
    world.play(say("It is fine."))
    tab.go(f"/sessions/{world.call('review/ask', id=session['id'], agent='fake')['id']}")
    expect(tab.entries("turn_end")).to_have_count(1)
    tab.header.get_by_role("link", name="Reviews Make it green").click()
    expect(tab.header.get_by_role("heading")).to_have_text("Make it green")
    strip(tab, "Files").click()
    press(tab, "Alt+ArrowDown")
    expect(tab.header.get_by_role("link", name="Reviews Make it green")).to_be_visible()
    press(tab, "Alt+ArrowDown")
    expect(row(tab, "colour.txt")).to_contain_text("modified")
    shutil.rmtree(session["folder"])
    expect(tab.alert.filter(has_text="Changes in")).to_contain_text("may go unnoticed: it is gone")
    tab.check_accessibility()


def test_details_and_the_log_on_a_phone_where_a_request_stays_evident(tab, world):
    page, sent = tab.page, []
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    tab.phone()
    session = tab.start_session()
    tab.turn(stderr("a warning\n"), say("Done."), prompt=HOSTILE)
    tab.button("Side panel").click()
    expect(tab.prompt).to_be_hidden()
    strip(tab, "Details").click()
    details = page.get_by_role("tabpanel", name="Details")
    for fact in (session["worktree"]["branch"], str(session["worktree"]["port"]), "a warning"):
        expect(details).to_contain_text(fact)
    tab.button("Copy: Folder").click()
    assert page.evaluate("navigator.clipboard.readText()") == session["folder"]
    tab.check_accessibility()
    assert "log/watch" not in "".join(sent)

    strip(tab, "Log").click()
    frames = page.get_by_role("listbox", name="Protocol log").get_by_role("option")
    page.get_by_label("Filter the log").fill("session/prompt onerror")
    expect(frames).to_have_count(1)
    frames.click()
    expect(page.get_by_role("region", name="Message")).to_contain_text('"method": "session/prompt"')

    world.play(ask(command("make clean")))
    world.call("sessions/prompt", id=session["id"], text="Again, onerror")
    expect(frames).to_have_count(2)
    waiting = page.get_by_role("button", name="asks for permission. Show the request")
    expect(waiting).to_be_in_viewport()
    tab.check_accessibility()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    waiting.click()
    expect(tab.request).to_be_in_viewport()
    assert "log/unwatch" in "".join(sent)
