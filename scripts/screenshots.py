"""Photographs the browser and the terminal on the demo's project, in a scratch home. Only the agent is scripted."""

import asyncio
import contextlib
import json
import re
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from splashdeck.demo import sample
from tests.support import steps as s
from tests.support.far import far_from
from tests.support.hub import backlog
from tests.support.hub.actions_scene import lay_out_actions
from tests.support.hub.pulls import Hosted, check, request_changes
from tests.support.hub.server import serving
from tests.support.real_agents import MODULES, SEARCH_PATH
from tests.support.scripted_model import ScriptedModel
from tests.support.world import World, wait_until
from tests.tui.pictures import page_of
from tests.tui.pilot import deck
from tests.web.browser import Tab, launch
from tests.web.terminal import Terminal

FIXED = sample.FILES[sample.SOURCE].replace(sample.BUGGY, sample.RIGHT)
TESTS = f"""{sample.FILES["test_bill.py"]}
    def test_the_first_people_pay_the_odd_cents(self):
        self.assertEqual(split(1000, 3), [334, 333, 333])
"""
DESKTOP = {"width": 1440, "height": 900}
OTHER_SESSIONS = {
    "Explain the rounding": "Each share is rounded down, and the remainder is thrown away.",
    "Add a currency to each bill": "Yen have no cents, so the remainder is counted in the smallest unit of each.",
}
PLAN = {
    "money": ("Add a type for money", [], True),
    "rates": ("Read exchange rates", [], True),
    "split": ("Split in the smallest unit", ["money"], True),
    "show": ("Format each currency", ["money"], False),
    "convert": ("Convert between currencies", ["money", "rates"], False),
    "receipt": ("Print a receipt", ["split", "show"], False),
    "mixed": ("Let people pay in their own", ["split", "convert"], False),
    "manual": ("Describe it in the README", ["receipt", "mixed"], False),
}
"""Each task's title, what it depends on, and whether it comes to its end."""
ANSWER = """\
Floor division dropped the remainder in `bill.py:3`. The odd cents now go to the first people:

```mermaid
flowchart LR
  bill[1000 cents] --> divide{{divmod by 3}}
  divide -- share --> each[333 each]
  divide -- left over --> first[1 more for the first]
```

| Bill | Before | After |
|---|---|---|
| `split(900, 3)` | 900 | 900 |
| `split(1000, 3)` | **999** | 1000 |
"""


def option(id, category, *names):
    values = [{"value": name, "name": name} for name in names]
    return {"id": id, "name": id, "category": category, "type": "select", "currentValue": names[0], "options": values}


def lay_out(world, name="devbox"):
    world.repo = world.home / sample.PROJECT
    world.repo.mkdir()
    world.git("init", "-b", "main")
    world.commit(sample.FILES | {".splashdeck.toml": f'verify = "{sample.CHECK}"\n'})
    command = json.dumps(world.fake_command)
    agent = f'name = "Demo agent"\ncommand = {command}\nstate_folders = {json.dumps([str(world.fake)])}\n'
    world.config.write_text(f'default_agent = "demo"\n[agents.demo]\n{agent}')
    world.program("python", f'exec {Path(sys.executable).resolve()} "$@"')
    world.env["PATH"] += f":{world.bin}"
    world.env["SPLASHDECK_SHELL"] = "bash"
    (world.home / ".bashrc").write_text("PS1='tipjar $ '\n")
    offers = [
        option("Mode", "mode", "Ask first", "Accept edits"),
        option("Model", "model", "Large", "Small"),
        option("Effort", "thought_level", "High", "Low"),
    ]
    world.manner({"offers": {"configOptions": offers}, "steering": True})
    world.start("serve", "--port", "0", "--name", name)
    wait_until(world.data.address.exists)


def first_turn(world, answer=ANSWER):
    def plan(*statuses):
        steps = ("Find where the cents go", "Fix the split, and test it")
        return s.update("plan", entries=[{"content": a, "status": b} for a, b in zip(steps, statuses, strict=True)])

    resets = (datetime.now(UTC) + timedelta(hours=3)).isoformat()
    world.play(
        s.think("The shares add up to less than the bill, so the remainder must be dropped somewhere."),
        plan("completed", "in_progress"),
        s.tool("read", "Read bill.py", sample.FILES[sample.SOURCE], kind="read", status="completed"),
        s.edit(sample.SOURCE, FIXED, ask=False),
        s.edit("test_bill.py", TESTS, ask=False),
        plan("completed", "completed"),
        s.say(answer),
        s.update("usage_update", used=46_000, size=200_000, cost={"amount": 0.12, "currency": "USD"}),
        s.quota({"meterId": "5h", "label": "5 hours", "usedPercent": 31, "resetsAt": resets}),
    )


def second_turn(world):
    guard = '    if people < 1:\n        raise ValueError("Nobody pays.")\n'
    world.play(
        s.say("It divides by zero. I will refuse that."),
        s.edit("bill.py", FIXED.replace("    share,", f"{guard}    share,")),
    )


def hold_race(world):
    """Its id, and its leader's."""
    world.config.write_text(world.config.read_text() + "[tasks]\nat_once = 1\n")
    bent = sample.FILES["test_bill.py"].replace("3)), 1000)", "3)), 999)")
    last_pays = "    share = cents // people\n    return [share] * (people - 1) + [cents - share * (people - 1)]\n"
    tested = TESTS.replace("the_first_people_pay", "the_last_one_pays").replace("334, 333, 333", "333, 333, 334")
    world.play(s.edit("test_bill.py", bent, ask=False))
    world.play(s.edit(sample.SOURCE, FIXED, ask=False), s.edit("test_bill.py", TESTS, ask=False))
    world.play(
        s.edit(sample.SOURCE, FIXED.replace(sample.RIGHT, last_pays), ask=False),
        s.edit("test_bill.py", tested, ask=False),
    )
    world.play(s.submit(reasons="A and B both keep every cent, and each has a test that proves it.", order=["A", "B"]))
    flags = ("--attempts", "3", "--judge", "demo", "--max-passes", "1", "--json")
    race = world.cli("run", "Make the shares add up to the bill", *flags).json["standings"]
    return race["id"], race["leader"]


def fill_board(world):
    world.play(s.edit("README.md", "# tipjar\n\nSplits a bill among friends, to the cent.\n", ask=False))
    world.cli("run", "Say in the README that no cent is lost", "--verify", "grep -q cent README.md", "--apply")
    world.play(s.edit(sample.SOURCE, FIXED.replace(sample.RIGHT, sample.HASTY), ask=False))
    world.cli("run", "Round each share to the nearest cent", "--max-passes", "1")
    world.play(s.WAIT_FOR_CANCEL)
    for request in ("Add a tip as a percentage", "Let one person pay for two"):
        world.cli("run", request, "--detach")


def run_plan(world):
    """Its id. Some of its tasks are done, two are at work, and the rest wait."""
    world.config.write_text(world.config.read_text().replace("at_once = 1", "at_once = 8"))
    tasks = []
    for id, (title, after, ends) in PLAN.items():
        prompt = f"Write {id}.py, and its tests."
        tasks.append({"id": id, "title": title, "prompt": prompt, "depends_on": after, "verify": [f"test -f {id}.py"]})
        world.play_for(prompt, s.edit(f"{id}.py", "", ask=False) if ends else s.WAIT_FOR_CANCEL)
    (file := world.root / "plan.json").write_text(json.dumps({"title": "Split bills in any currency", "tasks": tasks}))
    return world.cli("run", "--plan", file, "--detach", "--json").json["task"]


def camera(tab, out):
    def shoot(name, scheme):
        page = tab.page
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.mouse.move(0, 0)
        page.wait_for_timeout(1500)
        assert str(tab.world.root) not in page.locator("body").inner_text(), f"{name} shows a temporary path."
        page.screenshot(path=out / f"{name}.png")

    return shoot


def photograph(tab, world, out):
    page, shoot = tab.page, camera(tab, out)
    tab.open("/")
    expect(page.get_by_role("main")).to_contain_text("1.2.3")
    shoot("first-run", "light")

    for title, answer in OTHER_SESSIONS.items():
        world.play(s.say(answer))
        world.cli("exec", title, "--worktree")
    first_turn(world)
    id = world.cli("run", sample.REQUEST, "--trust", "--json").json["session"]
    tab.go(f"/sessions/{id}")
    expect(tab.transcript.locator("img")).to_be_visible()
    shoot("session-light", "light")
    shoot("session-dark", "dark")

    page.keyboard.press("Control+k")
    page.keyboard.type("show")
    shoot("palette", "dark")

    tab.go(f"/sessions/{id}?diff=bill.py")
    page.get_by_role("button", name="Comment on line 3").last.click()
    page.keyboard.type("What happens when nobody pays?")
    page.keyboard.press("Enter")
    terminal = Terminal(page)
    page.get_by_role("button", name="Terminal", exact=True).click()
    terminal.shows("tipjar $")
    terminal.run(sample.CHECK)
    terminal.shows("OK")
    shoot("diff", "dark")

    page.get_by_role("button", name="Terminal", exact=True).click()
    second_turn(world)
    tab.send("What happens when nobody pays?")
    expect(tab.request).to_be_visible()
    tab.send("Then mention it in the README.")
    page.get_by_role("tab", name="Review").click()
    shoot("review", "light")
    tab.go("/attention")
    shoot("attention", "light")
    tab.go("/library")
    page.get_by_role("searchbox").fill("remainder")
    shoot("library", "dark")
    tab.phone()
    tab.go(f"/sessions/{id}")
    expect(tab.request).to_be_visible()
    shoot("phone", "light")

    page.set_viewport_size(DESKTOP)
    race, leader = hold_race(world)
    tab.go(f"/races/{race}")
    expect(page.get_by_role("region", name="The judge")).to_be_visible()
    shoot("race", "light")
    tab.go(f"/tasks/{leader}")
    expect(tab.verdict).to_contain_text("Passed")
    shoot("task", "dark")
    fill_board(world)
    tab.go("/tasks")
    expect(page.get_by_role("region", name="Queued")).to_be_visible()
    shoot("board", "light")
    photograph_plan(tab, world, shoot)
    photograph_github(tab, world, shoot)


def photograph_plan(tab, world, shoot):
    for task in world.call("tasks/list"):
        if task["state"] in ("queued", "working"):
            world.cli("cancel", task["id"])
    tab.go(f"/plans/{run_plan(world)}")
    expect(tab.verification).to_contain_text("3 of 8")
    shoot("plan", "light")


def photograph_github(tab, world, shoot):
    world.git("remote", "add", "origin", "git@github.com:ada/tipjar.git")
    tab.go("/github")
    expect(tab.page.get_by_role("status", name="Counts")).to_contain_text("from 5 repositories")
    for key in "jjek":
        tab.page.keyboard.press(key)
    expect(tab.page.get_by_role("article")).to_have_count(3)
    shoot("github", "light")


def photograph_actions(browser, out):
    with scene(fill=lay_out_actions) as world:
        tab = Tab(browser.new_page(viewport=DESKTOP, locale="en-GB"), world)
        tab.open("/actions")
        expect(tab.page.get_by_role("main")).to_contain_text("12 runs loaded")
        tab.page.get_by_role("link", name="Split bills in yen").click()
        expect(tab.page.get_by_role("main")).to_contain_text("4 jobs")
        camera(tab, out)("actions", "dark")


def photograph_pull(browser, out):
    hubs = []
    with scene(fill=hubs.append) as world:
        hosted = Hosted(hub := hubs[0], world, "acme/tipjar")
        first_turn(world)
        id = world.cli("run", sample.REQUEST, "--trust", "--pr", "--json").json["task"]
        checks = [hosted.failed_job("test (3.13)"), check(hub, "lint", "SUCCESS"), check(hub, "docs", None)]
        hosted.pulls[0]["checks"] += checks
        request_changes(hub, hosted.pulls[0], "grace", "A bill for nobody should be refused.")
        world.cli("pr", "status", id)
        tab = Tab(browser.new_page(viewport=DESKTOP, locale="en-GB"), world)
        tab.open(f"/tasks/{id}")
        expect(tab.page.get_by_role("group", name="Pull request")).to_contain_text("failed")
        camera(tab, out)("pull", "light")


def photograph_hosts(browser, out):
    with tempfile.TemporaryDirectory() as folder, far_from(world := World(Path(folder))) as far:
        lay_out(far)
        lay_out(world, "laptop")
        world.call("hosts/add", name="devbox", target="box")
        for each, (title, answer) in zip((world, far), OTHER_SESSIONS.items(), strict=True):
            each.play(s.say(answer))
            id = each.call("sessions/create", folder=str(each.repo))["id"]
            each.call("sessions/turn", id=id, text=title)
        far.play(s.ask(s.command(sample.CHECK)))
        far.call("sessions/prompt", id=far.call("sessions/create", folder=str(far.repo))["id"], text=sample.REQUEST)
        tab = Tab(browser.new_page(viewport=DESKTOP, locale="en-GB"), world)
        tab.open("/attention")
        tab.button("Answer").click()
        expect(tab.request).to_be_visible()
        camera(tab, out)("hosts", "light")


async def terminal_pages(world):
    """Each screen as a web page, by name."""
    for title, answer in OTHER_SESSIONS.items():
        world.play(s.say(answer))
        world.cli("exec", title)
    world.play(s.WAIT_FOR_CANCEL)
    world.cli("run", "Add a tip as a percentage", "--trust", "--detach")
    wait_until(lambda: len(world.prompts()) == 3)
    pages = {}
    async with deck(world, agent=None, size=(100, 30)) as shown:

        async def shoot(name, theme, *texts):
            shown.app.theme = theme
            await shown.sees(*texts)
            await shown.pilot.pause(2.5)
            assert not re.search(r" /\w+/", shown.text), f"{name} shows a path of this machine."
            pages[f"terminal-{name}"] = page_of(shown.app)

        await shown.until(lambda: "checking…" not in shown.text)
        await shown.press("enter")
        await shown.sees("Idle")
        first_turn(world, re.sub(r"(?s):\n\n```.*```", ".", ANSWER))
        await shown.send(sample.REQUEST)
        await shoot("session", "dark", "$0.12", "Idle")
        second_turn(world)
        await shown.send("What happens when nobody pays?")
        await shoot("approval", "light", "Nobody pays.")
        await shown.press("ctrl+q")
        await shoot("welcome", "dark", "Needs you")
    return pages


def add_real_agents(world, model):
    """Three, for the welcome screen to report on. Gemini is left signed out."""
    for id in ("claude", "codex-acp"):
        world.use_real_agent(id, model)
    for program in ("claude-agent-acp", "codex", "gemini"):
        world.program(program, f'PATH={SEARCH_PATH}:$PATH exec {MODULES / ".bin" / program} "$@"')
    world.env["SPLASHDECK_PATH"] = str(world.bin)


@contextlib.contextmanager
def scene(*, real=False, fill=backlog.fill):
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        world = World(Path(folder))
        try:
            if real:
                add_real_agents(world, model)
            with serving(world.home, world.env) as hub:
                fill(hub)
                lay_out(world)
                yield world
        finally:
            world.close()


def main(out, only=None):
    with scene(real=True) as world:
        pages = asyncio.run(terminal_pages(world))
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name, html in pages.items():
            page = browser.new_page(device_scale_factor=1.5)
            page.set_content(html)
            page.locator("main").screenshot(path=out / f"{name}.png")
        if only == "terminal":
            return
        with scene() as world:
            photograph(tab := Tab(browser.new_page(viewport=DESKTOP, locale="en-GB"), world), world, out)
            assert tab.unexpected_errors() == []
        photograph_actions(browser, out)
        photograph_pull(browser, out)
        photograph_hosts(browser, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
