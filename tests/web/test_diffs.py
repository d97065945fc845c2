import base64
from pathlib import Path

from playwright.sync_api import expect

from tests.support.steps import edit, say
from tests.support.world import wait_until

CODE = "".join(f"value_{n} = compute({n}, 'old')\n" for n in range(1, 61))
EDITED = CODE.replace("compute(30, 'old')", "compute(30, 'new')")
PIXEL = base64.b64decode("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=")
COPY = """([first, last]) => {
  getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);
  const clipboardData = new DataTransfer();
  document.dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
  return clipboardData.getData("text/plain");
}"""


def diff_of(tab):
    return tab.page.get_by_role("region", name="Diff", exact=True)


def open_diff(tab, name):
    tab.page.get_by_role("tab", name="Changes").click()
    tab.changes.get_by_role("list", name="Changed files").get_by_role("button", name=name).click()
    expect(diff_of(tab).get_by_role("heading")).to_contain_text(name)
    return diff_of(tab)


def test_a_diff_is_read_in_each_scope_and_layout_and_reverted_undoably(tab, world):
    world.commit({"app.py": CODE})
    file = Path(tab.start_session()["folder"], "app.py")
    tab.turn(edit("colour.txt", "colour = tan\n", ask=False))
    world.git("commit", "-am", "Tan", cwd=file.parent)
    (file.parent / "mine.txt").write_text("mine\n")
    tab.turn(edit("app.py", EDITED, ask=False))
    for scope, total in (("Last turn", "1 file"), ("Uncommitted", "2 files"), ("Branch", "3 files")):
        tab.changes.get_by_label(scope).check()
        expect(tab.changes.get_by_text(total)).to_be_visible()
    assert world.cli("diff", tab.session["id"], "--scope", "turn").out.count("diff --git") == 1
    tab.check_accessibility()

    diff = open_diff(tab, "app.py")
    expect(diff.locator(".word")).to_have_text(["old", "new"])
    expect(diff.locator(".code-number").first).to_have_text("27")
    diff.get_by_label("Show the previous 20 lines").click()
    expect(diff.locator(".same").first).to_have_text("value_7 = compute(7, 'old')")
    diff.get_by_label("Split").check()
    expect(diff.locator(".split:has(.removed):has(.added)")).to_be_visible()
    code = diff.locator("[data-side='1'] [data-code]")
    ends = [code.filter(has_text=name).element_handle() for name in ("value_29", "value_31")]
    assert tab.page.evaluate(COPY, ends) == "\n".join(EDITED.split("\n")[28:31])
    tab.check_accessibility()

    diff.get_by_label("Revert the file").click()
    expect(diff).to_contain_text("no changes in this scope")
    expect(diff).to_be_focused()
    assert file.read_text() == CODE
    tab.page.reload()
    diff.get_by_label("Undo the revert of app.py").click()
    expect(diff.locator(".split .added")).to_be_visible()
    assert file.read_text() == EDITED
    tab.phone()
    expect(diff.locator(".split")).to_have_count(0)


def test_comments_outlast_reloads_and_edits_and_reach_the_agent_as_one_message(tab, world):
    world.commit({"app.py": CODE})
    file = Path(tab.start_session()["folder"], "app.py")
    file.write_text(EDITED)
    diff, keys = open_diff(tab, "app.py"), tab.page.keyboard
    field = diff.get_by_role("textbox", name="Comment")

    def write(text):
        expect(field).to_be_focused()
        keys.type(text)
        keys.press("Enter")
        expect(field).to_have_count(0)

    def margin(line):
        return diff.get_by_role("button", name=f"Comment on line {line}")

    expect(diff.get_by_role("group", name="Diff of app.py")).to_be_focused()
    keys.press("n")
    keys.press("Enter")
    write("Why did this go?")
    margin(31).drag_to(margin(32))
    write("Merge these.")
    margin(27).dispatch_event("click")  # as a finger's tap arrives
    margin(28).dispatch_event("click")
    expect(diff.get_by_role("group", name="Comment on lines 27\u201328")).to_be_visible()
    tab.check_accessibility()
    write("Rename [these].")

    file.write_text("import x\n" + EDITED.replace("value_28 ", "other "))
    tab.page.reload()
    expect(diff.get_by_role("group", name="Comment on lines 32\u201333")).to_contain_text("Merge these.")
    outdated = diff.get_by_role("group", name="Comment on lines 27\u201328")
    expect(outdated).to_contain_text("Outdated")
    expect(outdated).to_contain_text("value_28 = compute")
    outdated.get_by_label("Edit").click()
    write(" Both.")

    tab.page.get_by_role("tab", name="Changes").click()
    tab.changes.get_by_label("Overall note").fill("Nearly there.")
    tab.check_accessibility()
    world.play(say("Done."))
    tab.changes.get_by_role("button", name="Send 3 comments").click()
    expect(tab.changes).to_contain_text("Your comments were sent.")
    [prompt] = wait_until(lambda: [m["params"]["prompt"] for m in world.received() if m["method"] == "session/prompt"])
    for part in (
        "Nearly there.",
        "lines 27-28 (new side; this code has changed since)",
        "Rename [these]. Both.",
        "`app.py`, line 30 (old side, before the change):\n```\nvalue_30 = compute(30, 'old')\n```\nWhy did this go?",
        "`app.py`, lines 32-33 (new side)",
    ):
        assert part in prompt[0]["text"]
    assert tab.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('comments'))") == []


def test_every_kind_of_file_has_a_diff_and_a_long_one_keeps_its_place(tab, world):
    world.commit({"b-dos.txt": "a\r\nb\r\n", "c-old.sh": "1\n2\n3\n", "d-link": "x\n"})
    folder = Path(tab.start_session()["folder"])
    (folder / "a <img src=x onerror=alert(1)>.gif").write_bytes(PIXEL)
    (folder / "b-dos.txt").write_bytes(b"a\r\nc\xe2\x80\xae")
    (folder / "c-old.sh").rename(folder / "c-new.sh").chmod(0o755)
    (folder / "d-link").unlink()
    (folder / "d-link").symlink_to("b-dos.txt")
    (folder / "e-data.csv").write_bytes(b"1,2\n" * 1_000_000)
    (folder / "f-min.js").write_text("x;" * 400_000)
    (folder / "g-long.txt").write_text("".join(f"{n}\n" for n in range(1, 200_001)))
    expect(tab.changes.get_by_text("7 files")).to_be_visible()

    diff = open_diff(tab, "onerror")
    expect(diff).to_contain_text("35 bytes · 1 \u00d7 1")
    tab.check_accessibility()
    for facts in (
        ["CRLF line ends", "U+202E", "No newline at end of file"],
        ["c-old.sh → c-new.sh", "Changed from regular file to executable"],
        ["Changed from regular file to symbolic link", "b-dos.txt"],
        ["Too large to compare", "4,000,000 bytes"],
        ["goes on past the 5,000 characters shown"],
        ["This diff is cut short"],
    ):
        tab.page.keyboard.press("]")
        for fact in facts:
            expect(diff).to_contain_text(fact)

    tab.button("Load all of it").click()
    expect(diff).not_to_contain_text("cut short")
    rows = diff.get_by_role("group", name="Diff of")
    rows.evaluate("(rows) => rows.scrollTo(0, 20 * 150_000)")
    line = diff.get_by_text("150010", exact=True)
    expect(line).to_be_in_viewport()
    assert rows.locator(".added").count() < 200
    (folder / "g-long.txt").write_text((folder / "g-long.txt").read_text().replace("150011\n", "changed\n"))
    expect(diff.get_by_text("changed", exact=True)).to_be_in_viewport()
    expect(line).to_be_in_viewport()
