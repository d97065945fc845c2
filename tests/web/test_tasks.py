import re

import pytest
from playwright.sync_api import expect

from splashdeck.api.launcher import stop_daemon
from splashdeck.demo import sample
from tests.support import steps as s
from tests.support.passes import FILES, SUITE, knows, sure
from tests.support.tasks import CHECK, GREEN, PYTHON, cut_off_before_landing, end_of
from tests.support.world import wait_until


def region(tab, name):
    return tab.page.get_by_role("region", name=name, exact=True)


def test_a_task_is_drawn_up_stopped_resumed_found_suspect_and_landed_on_the_users_word(tab, world):
    page, check = tab.page, f"{PYTHON} -m unittest"
    head = world.commit(sample.FILES | {".splashdeck.toml": f'verify = "{check}"\n'})
    (world.repo / "README.md").write_text("Mine\n")
    world.configure("[tasks]\nmax_passes = 2")
    world.call("projects/add", folder=str(world.repo))
    tab.open("/tasks")
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    page.keyboard.press("Alt+t")
    request = tab.dialog.get_by_label("Request")
    expect(request).to_be_focused()
    request.fill("Keep <b>every</b> cent")
    page.keyboard.press("Escape")
    page.reload()
    tab.button("New task").click()
    expect(request).to_have_value("Keep <b>every</b> cent")

    tab.button("Trust").click()
    expect(tab.dialog).to_contain_text(f"it runs {check}, from .splashdeck.toml")
    request.press("Control+Enter")
    expect(tab.alert).to_contain_text("uncommitted changes")
    tab.dialog.get_by_label("Leave them out").check()
    tab.button("More terms").click()
    expect(tab.dialog).to_contain_text("At most 2")
    tab.dialog.get_by_role("spinbutton", name="Passes").fill("1")
    tab.dialog.get_by_label("Tier").select_option("light")
    tab.button("Add a fact").click()
    tab.dialog.get_by_label("Fact 1", exact=True).fill("It adds up")
    tab.check_accessibility()
    world.play(s.WAIT_FOR_CANCEL)
    tab.button("Start task").click()
    expect(tab.header).to_contain_text("Keep <b>every</b> cent")
    expect(tab.verification).to_contain_text("Pass 1 of at most 1")
    expect(region(tab, "Contract")).to_contain_text("README.md were left out")
    pipeline = world.call("tasks/list")[0]["contract"]["pipeline"]
    assert (pipeline["tier"], pipeline["facts"]) == ("light", [{"statement": "It adds up", "command": ""}])

    page.keyboard.press("Alt+k")
    expect(region(tab, "Working").get_by_role("timer")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    tab.button("Cancel").press("Enter")
    expect(tab.verdict).to_contain_text("Stopped")
    expect(tab.button("Land on main…")).to_be_focused()
    world.play(s.edit("test_bill.py", sample.FILES["test_bill.py"].replace("3)), 1000)", "3)), 999)")))
    tab.button("Resume").click()
    expect(tab.verdict).to_contain_text("Suspect")
    expect(region(tab, "Runs").get_by_role("group", name="With the base's own")).to_contain_text("999 != 1000")
    expect(page.get_by_role("main")).to_contain_text("test_no_cent_is_lost")
    expect(region(tab, "Sandbox")).to_contain_text("had no network")
    expect(page.get_by_role("list", name="Story")).to_contain_text("The task was resumed")
    tab.check_accessibility()
    page.get_by_role("tab", name="Diff").click()
    expect(page.get_by_role("tabpanel").locator(".added")).to_contain_text("999")

    tab.button("Land anyway…").click()
    expect(tab.dialog.get_by_label("Commit message")).to_have_value(re.compile("cent"))
    expect(tab.button("Land anyway")).to_be_disabled()
    tab.dialog.get_by_label("I have read these changes").check()
    tab.button("Land anyway").click()
    expect(tab.verification).to_contain_text("accepted though suspect")
    expect(tab.button("Undo…")).to_be_focused()
    assert (world.git("rev-parse", "main^"), (world.repo / "README.md").read_text()) == (head, "Mine\n")
    page.keyboard.press("Alt+t")
    expect(request).to_have_value("")


def test_a_race_is_one_item_on_the_board_and_the_user_lands_another_than_its_leader(tab, world):
    page = tab.page
    world.configure("[tasks]\nat_once = 1")
    world.forbid_sandbox()
    world.commit({"Makefile": f"test:\n\t{CHECK}\n"})
    world.call("projects/add", folder=str(world.repo))
    for turn in (s.edit("colour.txt", "colour = blue\n"), GREEN, s.edit("colour.txt", "colour = sea green\n")):
        world.play(turn)
    world.play(s.submit(reasons="The first is plainer.", order=["A", "B"]))
    tab.open("/tasks")
    tab.button("New task").click()
    tab.dialog.get_by_label("Request").fill("Paint it")
    expect(tab.dialog).to_contain_text("it runs make test, as detected")
    tab.dialog.get_by_label("Run them with no sandbox").check()
    tab.dialog.get_by_label("Attempts of each").fill("9")
    tab.dialog.get_by_label("Judge").select_option("fake")
    tab.button("More terms").click()
    tab.dialog.get_by_role("spinbutton", name="Passes").fill("1")
    tab.button("Start a race of 9").click()
    expect(tab.alert).to_contain_text("from 2 to 8")
    tab.dialog.get_by_label("Attempts of each").fill("3")
    tab.button("Start a race of 3").click()

    expect(region(tab, "The judge")).to_contain_text("The first is plainer.")
    _, second, last = (page.get_by_role("region", name=re.compile(r"^fake \d")).nth(place) for place in range(3))
    expect(last).to_contain_text("Checks failed")
    expect(last.locator(".added")).to_have_text("colour = blue")
    expect(last.get_by_role("button", name="Land on main…")).to_be_disabled()
    expect(second).to_contain_text("The judge prefers")
    for number in "123":
        expect(tab.sidebar.get_by_role("link", name=f"fake {number} ·")).to_be_visible()
    tab.check_accessibility()
    tab.phone()
    chosen = second.locator(".added").inner_text()
    second.get_by_role("button", name="Pick").click()
    expect(second.get_by_role("button", name="Picked")).to_be_focused()
    assert page.evaluate(
        "[...document.querySelectorAll('main :is(.page, .scroll)')].every((e) => e.scrollWidth <= e.clientWidth)"
    )
    second.get_by_role("button", name="Land on main…").click()
    tab.button("Land").click()
    expect(second).to_contain_text("Landed on main")
    expect(page.get_by_title("Another attempt has landed.")).to_have_count(2)
    assert world.git("show", "main:colour.txt") == chosen.strip()

    page.reload()
    expect(last.locator(".added")).to_have_text("colour = blue")
    expect(tab.header.get_by_role("status")).to_have_text("Finished")
    tab.header.get_by_role("link", name="Tasks").click()
    expect(page.get_by_role("main").get_by_role("listitem")).to_have_count(1)
    expect(region(tab, "Landed")).to_contain_text("Paint it")
    tab.check_accessibility()


def test_the_page_shows_each_pass_with_its_decision_and_the_stages_scans_and_facts_of_the_files_that_are_left(
    tab, world
):
    page, secret = tab.page, "ghp_" + "r8Kq2LmZx7Vb4NcT9wYd3HsF6gJp1AeU5oXi"
    world.commit(FILES)
    used = s.answer(stopReason="end_turn", usage={"totalTokens": 1600, "inputTokens": 1500, "outputTokens": 100})
    world.play(knows(39), s.edit("keys.py", f'TOKEN = "{secret}"\n'), sure(90), used)
    world.play(knows(20), sure(60))
    world.play(knows(10), sure(30))
    facts = [{"statement": "It can <b>count</b>", "command": "grep 3 count.py"}, {"statement": "It reads well"}]
    terms = {"folder": str(world.repo), "checks": [SUITE], "pipeline": {"facts": facts}, "limits": {"passes": 3}}
    id = world.call("tasks/create", key="a", request="Count to forty", **terms)["id"]
    tab.open(f"/tasks/{id}")
    expect(tab.verification).to_contain_text("Stopped after pass 3. No pass was left. The files are those of pass 1")
    first, second, third = (region(tab, "Passes").locator("> ol > li").nth(index) for index in range(3))
    expect(third).to_contain_text(re.compile(f"Put back pass 1, and stop.*refs/splashdeck/{id}/replaced-", re.S))
    expect(first).to_contain_text(re.compile("Put back.*39 of 40 tests passed.*90% sure", re.S))
    expect(second).to_contain_text(re.compile("Go on, with a warning.*is below the", re.S))
    expect(region(tab, "Stages")).to_contain_text(re.compile("pass 1.*Tier:.*Write.*fake.*1,600 tokens", re.S))
    expect(region(tab, "Acceptance")).to_contain_text(re.compile("Holds.*<b>count</b>.*Not checked.*reads well", re.S))
    expect(region(tab, "Scans")).to_contain_text("keys.py:1")
    expect(page.get_by_role("main")).not_to_contain_text(secret)
    second.get_by_role("button").first.click()
    expect(second).to_contain_text("Acceptance")
    tab.check_accessibility()


def test_a_stuck_task_is_resumed_after_a_restart_and_goes_on_with_the_users_answer(tab, world):
    world.commit({"count.py": "KNOWN = 0\n"})
    for percent in (90, 60, 30):
        world.play(knows(5, f"try {percent}"), sure(percent))
    task = world.call("tasks/create", key="k", folder=str(world.repo), request="Count", checks=["grep -q 40 count.py"])
    wait_until(lambda: world.entries(task["session"], "question"))
    stop_daemon(world.data)

    tab.open("/attention")
    tab.button("Resume").click()
    expect(tab.button("Answer")).to_be_visible()
    tab.go(f"/tasks/{task['id']}")
    expect(tab.verification).to_contain_text("It is stuck. The agent's confidence fell from 90% to 60% to 30%")
    tab.page.get_by_role("link", name="Say what to try").click()
    world.play(knows(40))
    tab.page.get_by_label("What should the agent try?").fill("Count to the end")
    tab.button("Answer").click()
    expect(tab.verdict).to_contain_text("Passed")
    assert "Count to the end" in str(world.prompts()[3])


@pytest.mark.parametrize("attempts", [1, 2])
def test_work_that_was_started_to_land_can_be_resumed_without_that(tab, world, attempts):
    id = cut_off_before_landing(world, attempts)
    tab.open(f"/{'races' if attempts > 1 else 'tasks'}/{id}")
    expect(tab.button("Resume and land")).to_be_visible()
    tab.phone()
    tab.button("Resume only").click()
    expect(tab.button("Resume only")).to_be_hidden()
    assert end_of(world, id, attempts) == ("finished", "passed", "colour = red")
