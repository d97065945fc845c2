import threading

from playwright.sync_api import expect

from tests.support.hub.actions_scene import lay_out_actions
from tests.support.hub.server import error

SCRIPT = "<img src=x onerror=alert(1)>"


def test_runs_load_across_repositories_and_are_filtered_paged_paused_and_retried(tab, world, hub):
    actions, page = lay_out_actions(hub).actions, tab.page
    for number in range(31):
        actions.run("ada/notes", f"{SCRIPT}\u202e {number}", minutes_ago=1000 + number, head_branch="a&status=queued#b")
    gate, refused = threading.Event(), {"payments"}

    def meddle(call):
        if call.operation.startswith("actions/"):
            gate.wait(60)
            return error(403, "Resource not accessible") if call.given["repo"] in refused else None
        return None

    hub.meddle = meddle
    runs, counts = page.get_by_role("list", name="Runs").get_by_role("link"), page.locator("footer [role=status]")
    tab.open("/")
    tab.sidebar.get_by_role("link", name="Actions").click()
    expect(page.locator("main footer")).to_contain_text("4 pages to go")
    tab.button("Pause").click()
    gate.set()
    expect(page.locator("main footer")).to_contain_text("1 page to go")
    tab.button("Resume").click()
    expect(counts).to_have_text("38 runs loaded from 3 of 4 repositories")
    expect(tab.alert).to_contain_text("Your login may not read Actions in acme/payments.")
    refused.clear()
    tab.button("Retry all").click()
    expect(counts).to_have_text("42 runs loaded from 4 repositories")
    expect(runs).to_contain_text(["Show the tip", "Retry a declined card", "Split bills in yen", f"{SCRIPT}U+202E"])
    tab.check_accessibility()

    runs.first.press("End")
    expect(runs.filter(has_text="Translate the checkout")).to_be_focused()
    expect(page.get_by_text("From here down, runs may be missing")).to_be_visible()
    tab.button("Load more runs").click()
    expect(counts).to_have_text("43 runs loaded from 4 repositories")
    page.get_by_label("Filter what is loaded").fill("failed YEN")
    expect(counts).to_have_text("1 shown of 43 runs loaded from 4 repositories")
    page.get_by_label("Filter what is loaded").clear()
    page.get_by_label("Exact branch").fill("a&status=queued#b")
    page.keyboard.press("Enter")
    expect(counts).to_have_text("30 runs loaded from 4 repositories")

    page.get_by_role("radio", name="Workflows").check()
    expect(counts).to_have_text("8 workflows loaded from 4 repositories")
    expect(page.get_by_role("listitem").filter(has_text="Nightly")).to_contain_text("Disabled for inactivity")
    page.get_by_role("link", name="View runs of Release").click()
    expect(runs).to_contain_text(["Version 1.4.0"])
    expect(counts).to_have_text("1 run loaded from 1 repository")
    page.get_by_role("link", name="All workflows").click()
    expect(counts).to_have_text("42 runs loaded from 4 repositories")
    assert hub.writes == []


def test_a_failed_run_leads_to_its_session_its_attempts_and_the_failure_deep_in_a_long_log(tab, world, hub):
    world.git("remote", "add", "origin", "git@github.com:Acme/TipJar.git")
    session = world.call("sessions/create", folder=str(world.repo), agent="fake", worktree=True)
    scene, page = lay_out_actions(hub, session["worktree"]["branch"], tests=40_000), tab.page
    scene.job["name"] = SCRIPT
    run, log = page.get_by_role("region", name="Run"), page.get_by_role("region", name="Log")
    tab.phone()
    tab.open("/actions?status=failure")
    page.get_by_role("link", name="Split bills in yen").filter(has_text="1 session").press("Enter")
    expect(run.locator(f"a[href='/sessions/{session['id']}']")).to_be_visible()
    expect(run).to_contain_text("4 jobs, 1 failed")
    expect(run).to_contain_text("Runner: GitHub Actions 1000004212")
    tab.check_accessibility()

    run.get_by_role("link", name=f"Log of {SCRIPT}").press("Enter")
    expect(log.get_by_text("Process completed with exit code 1.")).to_be_in_viewport()
    assert log.locator(".line").count() < 200
    tab.check_accessibility()
    page.keyboard.press("/")
    page.keyboard.insert_text("FETCH-depth")
    expect(log.locator("[aria-current] mark")).to_have_text("fetch-depth")
    page.get_by_label("Search the log").fill("splits[12000]")
    expect(page.get_by_role("search")).to_contain_text("None in what is kept")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(run.get_by_role("link", name=f"Log of {SCRIPT}")).to_be_focused()

    run.get_by_label("Attempt").select_option(label="Attempt 1 of 2")
    expect(run.get_by_role("heading", name="1 job", exact=True)).to_be_visible()
    run.get_by_role("link", name="Log of test (3.11)").click()
    expect(tab.alert).to_contain_text("This log has expired")
    page.go_back()
    scene.actions.job(scene.actions.attempts[scene.run["id"]][0], "late", "skipped")
    tab.button("Refresh").click()
    expect(run.get_by_role("heading", name="2 jobs")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Split bills in yen")).to_be_focused()
