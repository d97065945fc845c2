import re

from playwright.sync_api import expect

from tests.support import steps as s
from tests.web.test_archiving import command

REWIND = "Rewind to before this prompt"


def paint(tab, colour, *more):
    tab.turn(s.shell(f"echo {colour} > colour.txt"), *more, s.say(f"It is {colour}."), prompt=f"Paint it {colour}")


def test_a_turn_is_rewound_from_its_prompt_and_that_is_undone(tab, world):
    world.commit({".gitignore": "*.log\n"})
    tab.start_session(worktree=False)
    file = world.repo / "colour.txt"
    paint(tab, "blue")
    paint(tab, "green", s.shell("echo new > added.txt; echo noise > build.log"))
    tab.prompt.fill("My draft")
    tab.entries("user").last.get_by_role("button", name=REWIND).press("Enter")
    expect(tab.dialog).to_contain_text(re.compile("1 turn is set aside.*2 files will change.*build.log", re.DOTALL))
    tab.dialog.get_by_role("button", name="added.txt").click()
    tab.check_accessibility()
    file.write_text("mine\n")
    tab.button("Rewind").click()
    expect(tab.dialog).to_contain_text(re.compile("mine.*nothing was rewound", re.DOTALL))
    tab.button("Rewind").click()
    expect(tab.prompt).to_have_value("My draft\n\nPaint it green")
    expect(tab.prompt).to_be_focused()
    expect(tab.entries("agent")).to_have_text([re.compile("It is blue")])
    assert (file.read_text(), (world.repo / "added.txt").exists()) == ("blue\n", False)
    tab.button("Show").click()
    expect(tab.entries("agent")).to_have_count(2)
    tab.check_accessibility()
    tab.button("Hide").click()

    tab.button("Undo").click()
    expect(tab.dialog).to_contain_text("1 turn comes back")
    tab.dialog.get_by_role("button", name="Undo").click()
    expect(tab.entries("agent")).to_have_count(2)
    expect(tab.transcript).to_contain_text("Undid the rewind")
    assert file.read_text() == "mine\n"


def test_many_pages_fold_to_one_line_which_a_search_hit_opens(tab, world):
    session = tab.start_session()
    paint(tab, "blue")
    calls = [s.tool(f"call-{number}", f"Step {number}", status="completed") for number in range(700)]
    world.play(*calls, s.say("All done."))
    tab.send("Do much")
    expect(tab.transcript).to_contain_text("All done.")
    expect(tab.entries("turn_end").last).to_be_in_viewport()
    command(tab, "Rewind to before a prompt")
    expect(tab.dialog.get_by_role("option")).to_have_text([re.compile("Do much"), re.compile("Paint it blue")])
    tab.page.keyboard.press("Enter")
    expect(tab.dialog.get_by_role("radio", name="Conversation only")).to_be_checked()
    tab.button("Rewind").click()
    for _ in ("as it happens", "when it is opened again"):
        expect(tab.transcript.get_by_text("Rewound the conversation")).to_be_in_viewport()
        expect(tab.transcript.get_by_text("It is blue.")).to_be_in_viewport()
        expect(tab.entries("tool")).to_have_count(0)
        tab.page.reload()
    hit = next(call["id"] for call in world.call("sessions/page", id=session["id"], before=320)["entries"][::-1])
    tab.go(f"/sessions/{session['id']}?entry={hit}")
    expect(tab.transcript.locator("[data-sought][data-aside]")).to_be_in_viewport()
