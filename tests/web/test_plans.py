import json
import re

from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.designing import GRAVE, NIT, PLAN, critique
from tests.support.world import wait_until

NOTE_PRIMARIES = """window.primaries = new Set();
  new MutationObserver(() => document.querySelectorAll(".primary").forEach((one) => primaries.add(one.textContent)))
    .observe(document.body, { subtree: true, childList: true, attributes: true })"""
CANCEL_AT_ONCE = """new MutationObserver((_, observer) => {
    const dialog = document.querySelector("dialog[aria-label^='Start a task']");
    if (dialog) (observer.disconnect(), dialog.dispatchEvent(new Event("close")), (window.cancelled = true));
  }).observe(document.body, { subtree: true, childList: true })"""


def region(tab, name):
    return tab.page.get_by_role("region", name=name, exact=True)


def node(tab, name):
    return tab.page.get_by_role("list", name="Tasks of the plan").get_by_role("link", name=re.compile(f"^{name} "))


def test_a_design_becomes_a_plan_that_is_revised_edited_and_run_against_its_critique(tab, world):
    page, design = tab.page, region(tab, "Design")
    world.call("projects/add", folder=str(world.repo))
    tab.open("/")
    tab.button("New session in shop").click()
    tab.dialog.get_by_label("Design, read-only").check()
    tab.button("Start session").click()
    expect(tab.header).to_contain_text("Design, read-only")
    expect(tab.header).to_contain_text("Ready")
    tab.send("/approve")
    expect(tab.alert).to_contain_text("There is no plan yet")

    world.play(s.submit(**PLAN | {"title": "Go <b>green</b>"}))
    world.play(s.submit(**critique(NIT, GRAVE)))
    tab.prompt.fill("/cry")
    tab.prompt.press("Tab")
    expect(tab.prompt).to_have_value("/crystallize ")
    page.evaluate(NOTE_PRIMARIES)
    tab.send("/crystallize Make it green")
    expect(region(tab, "Plan")).to_contain_text("Its critic blocks revision 1: Blue is left (high)")
    expect(region(tab, "Critique").get_by_role("heading", level=3)).to_have_text([GRAVE["title"], NIT["title"]])
    expect(region(tab, "Plan")).to_contain_text("Go <b>green</b>")
    expect(design.locator(".primary")).to_have_text("Revise")
    assert page.evaluate("[...primaries].filter((label) => label.includes('Approve'))") == []
    tab.check_accessibility()

    world.play(s.submit(**PLAN | {"requirements": ["No blue"]}))
    world.play(s.submit(**critique(NIT)))
    tab.prompt.fill("Mind the blue")
    tab.button("Revise").click()
    design.get_by_role("link", name="Open revision 2").click()
    expect(region(tab, "Approval")).to_contain_text("Plan to review")
    assert "Mind the blue" in str(world.prompts()[2])

    page.get_by_role("tab", name="Edit").click()
    text = page.get_by_label("The plan as JSON")
    expect(text).to_have_value(re.compile("No blue"))
    edited = json.dumps(PLAN | {"verify": ["test -f colour.txt"]}, indent=2)
    text.fill(wrong := edited.replace('"paint"\n', '"pain"\n'))
    page.reload()
    expect(text).to_have_value(wrong)
    expect(tab.alert).to_contain_text("tasks[1].depends_on[0] is the unknown id 'pain'")
    expect(page.locator("main mark")).to_have_text('"pain"')
    world.play(s.submit(**critique(GRAVE)))
    text.fill(edited)
    tab.button("Store as revision 3").click()
    expect(region(tab, "Checks of the whole").locator(".added")).to_contain_text("test -f colour.txt")
    expect(page.get_by_role("list", name="Revisions")).to_contain_text("Revision 1")
    with page.expect_download() as saved:
        tab.button("Save revision 3").click()
    assert json.loads(saved.value.path().read_text()) == json.loads(edited)

    expect(region(tab, "Approval")).to_contain_text("Its critic blocks revision 3")
    expect(region(tab, "Approval").locator(".primary")).to_have_text("Revise…")
    tab.button("Approve anyway…").click()
    commands = region(tab, "Commands that will run").locator("code")
    expect(commands).to_have_text(["grep green colour.txt", "test -f colour.txt", "test -s note.txt"])
    expect(region(tab, "Commands that will run")).to_contain_text("An agent wrote 2 of these checks.")
    expect(tab.button("Override and run")).to_be_disabled()
    tab.dialog.get_by_label("Run it all the same").check()
    world.play_for("Make it green", s.WAIT_FOR_CANCEL)
    tab.button("Override and run").click()
    expect(node(tab, "note")).to_contain_text("After paint")
    page.get_by_role("tab", name="Plan").click()
    expect(region(tab, "Critique")).to_contain_text("You approved it against this critique")

    page.get_by_role("link", name="Design conversation").click()
    tab.send("/design Another idea")
    expect(tab.header).to_contain_text("Another idea")
    expect(tab.entries("turn_end")).to_have_count(1)
    expect(tab.prompt).to_be_empty()
    page.evaluate(CANCEL_AT_ONCE)
    tab.send("/exec By mistake")
    page.wait_for_function("() => window.cancelled")
    tab.send("/exec Tidy up")
    expect(region(tab, "Contract")).to_contain_text("Tidy up")
    assert "By mistake" not in [task["title"] for task in world.call("tasks/list")]


def test_a_plans_file_runs_as_a_live_graph_and_lands_once_its_failure_is_mended(tab, world):
    page, go = tab.page, world.fake / "go"
    tasks = [{"id": id, "prompt": f"Write {id}.txt", "verify": [f"test -f {id}.txt"]} for id in "ab"]
    tasks[1]["depends_on"] = ["a"]
    text = "\ufeff" + json.dumps({"title": "Two files", "tasks": tasks}, indent=2).replace("\n", "\r\n")
    world.configure("[tasks]\nmax_passes = 1")
    world.call("projects/add", folder=str(world.repo))
    tab.open("/tasks")
    tab.button("Open a plan…").click()
    file = {"name": "plan.json", "mimeType": "application/json", "buffer": text.encode("utf-16-le")}
    tab.dialog.locator("[type=file]").set_input_files(file)
    tab.button("Open for review").click()
    expect(region(tab, "Approval").locator(".primary")).to_have_text("Critique")
    tab.button("Approve anyway…").click()
    tab.dialog.get_by_label("Run it all the same").check()
    world.play(s.wait_for_file(go), s.edit("wrong.txt", "a\n", ask=False))
    tab.button("Override and run").click()
    expect(node(tab, "a")).to_contain_text("Working")
    expect(node(tab, "b")).to_have_accessible_name(re.compile("Waiting.*Depends on a"))

    go.touch()
    expect(node(tab, "b")).to_contain_text(re.compile("Skipped.*It depends on a, which failed"))
    expect(page.get_by_role("list", name="Tasks that stopped")).to_contain_text("test -f a.txt")
    expect(tab.button("Resume")).to_be_visible()
    expect(tab.sidebar.get_by_role("list", name="shop").get_by_role("link")).to_have_text([re.compile("0 of 2 done")])
    tab.phone()
    tab.check_accessibility()
    node(tab, "b").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/tasks/"))
    expect(tab.header).to_contain_text("Write a.txt")

    id = world.call("plans/list")[0]["id"]
    tab.go(f"/tasks/{id[:6]}")
    expect(page).to_have_url(re.compile(f"/plans/{id}$"))
    for name in "ab":
        world.play(s.edit(f"{name}.txt", "Here\n", ask=False))
    tab.button("Resume").click()
    expect(tab.verdict).to_contain_text("Passed")
    page.get_by_role("tab", name="Diff").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("b.txt")
    tab.land()
    expect(tab.verdict).to_contain_text("Landed")
    assert (world.repo / "b.txt").read_text() == "Here\n"

    # A page holds only the newest plans, and fetches an older one at its address.
    with world.calling() as call:
        wait_until(lambda: call("library/shelf", latest=20)["plans"] == [])
        assert [plan["id"] for plan in call("library/shelf", plans=1)["plans"]] == [id]
        for _ in range(50):
            call("plans/open", folder=str(world.repo), text=json.dumps({"title": "Newer", "tasks": tasks}))
    tab.go(f"/plans/{id[:6]}")
    expect(tab.verdict).to_contain_text("Landed")
    tab.go("/plans/none")
    expect(page.get_by_text("There is no plan none.")).to_be_visible()
