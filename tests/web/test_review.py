from playwright.sync_api import expect

from tests.support.hub.pulls import Hosted, check
from tests.support.steps import edit, say, tool

HOSTILE = "<img src=x onerror=window.hit=1>"


def open_review(tab):
    tab.page.get_by_role("tab", name="Review").click()
    return tab.page.get_by_role("region", name="Review", exact=True)


def test_work_is_read_committed_pushed_and_marked_reviewed(tab, world, hub):
    hosted = Hosted(hub, world)
    branch = tab.start_session()["worktree"]["branch"]
    failure = tool("t", "Run the tests", "1 failed", status="failed")
    tab.turn(edit("colour.txt", "colour = green\n", False), edit("notes.md", "x\n", False), failure, say("**Green.**"))
    review = open_review(tab)
    expect(review.get_by_role("group", name="Latest response")).to_have_text("Green.")
    for text in ("1 failed tool call", "Run the tests", "2 changed files", "2 files not committed"):
        expect(review).to_contain_text(text)

    tab.button("Commit…").click()
    tab.button("Choose none").click()
    tab.dialog.get_by_label("Message").fill("Paint it green")
    tab.dialog.get_by_label("Message").press("Control+Enter")
    tab.dialog.get_by_role("checkbox", name="colour.txt").check()
    expect(tab.button("Commit 1 file")).to_be_enabled()
    expect(tab.alert).to_have_count(0)
    tab.check_accessibility()
    tab.dialog.get_by_label("Message").press("Control+Enter")
    expect(review).to_contain_text("1 file not committed")
    assert world.git("show", "--name-only", "--format=%s", branch) == "Paint it green\n\ncolour.txt"

    checks = [check(hub, str(n), how) for n, how in enumerate(("SUCCESS", "FAILURE", None, "SUCCESS"))]
    hosted.pull(HOSTILE, branch, checks=checks)
    tab.button("Push…").click()
    expect(tab.dialog).to_contain_text(f"a new branch {branch} on origin")
    tab.dialog.get_by_role("button", name="Push").click()
    expect(review).to_contain_text("pushed to origin")
    expect(review.get_by_role("link", name=f"#1 {HOSTILE}")).to_be_visible()
    expect(review).to_contain_text("1 check failed, 1 running, 2 passed")
    assert hosted.git("rev-parse", branch) == world.git("rev-parse", branch)

    tab.button("Mark reviewed").click()
    expect(tab.button("Take the mark back")).to_be_visible()
    tab.check_accessibility()
    (world.data.root / "worktrees" / tab.session["id"] / "notes.md").write_text("y\n")
    expect(review).to_contain_text("Files have changed since.")


def test_this_agent_or_another_is_asked_to_review(tab, world):
    author = tab.start_session()
    tab.turn(say("Done."), prompt="Paint it green")
    review = open_review(tab)
    review.get_by_label("What to look at").fill("The shade")
    tab.page.get_by_role("tab", name="Details").click()
    expect(review).to_have_count(0)
    open_review(tab)
    tab.button("Ask").click()
    expect(tab.entries("turn_end")).to_have_count(2)
    assert world.prompts()[-1][0]["text"].endswith("The shade")

    world.play(say("It is still red."))
    review.get_by_label("Reviewer").select_option("fake")
    tab.button("Ask").click()
    expect(tab.header).to_contain_text("Review: Paint it green")
    tab.button("Send these findings to fake").click()
    expect(tab.entries("user").last).to_contain_text("It is still red.")
    assert tab.session["id"] == author["id"]
