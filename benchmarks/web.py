"""Measures the web interface in Chromium."""

import gzip
import statistics

from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import table, world_in
from tests.support.load_agent import END_MARK
from tests.web.browser import Tab, launch

ROUNDS = 7
CHUNKS = 500

# A resize is reported during the next frame, so a task that is posted then runs once that frame is painted.
PROBES = """
window.afterPaint = (then) => {
  const observer = new ResizeObserver(() => {
    observer.disconnect();
    scheduler.postTask(then, { priority: "user-blocking" });
  });
  observer.observe(document.documentElement);
};
window.onChange = (look) => {
  const observer = new MutationObserver(() => look() && observer.disconnect());
  observer.observe(document, { subtree: true, childList: true, characterData: true });
};
// Open means that the last entry is drawn, and that no gap is left in view.
window.whenOpen = () => new Promise((resolve) => {
  const inView = (gap) => gap.getBoundingClientRect().bottom > 0;
  const look = () => afterPaint(() => {
    if ([...document.querySelectorAll("[aria-label=Transcript] .gap")].some(inView)) look();
    else resolve(performance.now());
  });
  onChange(() => document.querySelector("[data-entry=turn_end]") && (look(), true));
});
window.opened = whenOpen();
"""
OPEN_FROM_SIDEBAR = """async (path) => {
  const [open, start] = [whenOpen(), performance.now()];
  document.querySelector(`aside a[href^="${path}"]`).click();
  return (await open) - start;
}"""
WATCH_CHUNKS = """() => {
  window.delays = [];
  let seen = 0;
  onChange(() => {
    const text = document.querySelector("[data-entry=agent]")?.textContent ?? "";
    const times = [...text.matchAll(/at ([\\d,]+) ms/g)].map(([, time]) => Number(time.replaceAll(",", "")));
    const fresh = times.filter((time) => time > seen);
    seen = Math.max(seen, ...fresh);
    afterPaint(() => delays.push(...fresh.map((time) => Date.now() - time)));
  });
}"""
WATCH_TASKS = """() => {
  window.longest = 0;
  new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}"""


def session_of(world, entries):
    """A finished turn: the prompt, messages and edits by turns, a last message and the turn's end."""
    session = world.call("sessions/create", folder=str(world.repo), agent="load")["id"]
    world.call("sessions/turn", id=session, text=f"talk {entries - 2}")
    assert world.call("sessions/page", id=session, before=2 * entries)["entries"][-1]["id"] >= entries
    return f"/sessions/{session}"


def first_load(tab, path, row):
    """Every script that an empty cache fetches, by the page or its workers, until the network is quiet."""
    scripts = []
    tab.page.context.on("request", lambda request: request.url.endswith(".js") and scripts.append(request.url))
    tab.open(path)
    tab.page.evaluate("opened")
    tab.page.wait_for_timeout(2000)
    kb = sum(len(gzip.compress(tab.page.request.get(url).body())) for url in set(scripts)) / 1000
    row("First-load JavaScript of a session, gzipped", f"{kb:.0f} kB", target="at most 200 kB", met=kb <= 200)


def opening(tab, paths, row):
    """Up to the paint. The sessions take turns, so that a change in the machine's load reaches both alike."""

    def from_sidebar(path):
        tab.go("/")
        tab.page.wait_for_timeout(1000)
        return tab.page.evaluate(OPEN_FROM_SIDEBAR, path)

    def by_address(path):
        tab.page.goto("about:blank")
        tab.page.wait_for_timeout(500)
        tab.go(path)
        return tab.page.evaluate("opened")

    for name, way in (("from the sidebar", from_sidebar), ("by loading its address", by_address)):
        samples = zip(*([way(path) / 1000 for path in paths] for _ in range(ROUNDS)), strict=True)
        short, long = map(statistics.median, samples)
        row(f"Opening a session of 10,000 entries {name}", f"{long:.2f} s", target="under 0.5 s", met=long < 0.5)
        ratio = long / short
        row(f"The same, over one of 10 ({short:.2f} s)", f"{ratio:.2f}", target="at most 1.5", met=ratio <= 1.5)


def chunk_to_paint(tab, row):
    tab.start_session(agent="load")
    tab.page.evaluate(WATCH_CHUNKS)
    tab.send(f"paced {CHUNKS}")
    tab.page.wait_for_timeout(CHUNKS * 20)
    expect(tab.entries("turn_end")).to_be_attached()
    delays = tab.page.evaluate("new Promise((resolve) => afterPaint(() => resolve(delays)))")
    assert len(delays) == CHUNKS, len(delays)
    p95 = statistics.quantiles(delays, n=20)[-1]
    row("Chunk to paint at 50 a second, p95", f"{p95:.0f} ms", target="at most 80 ms", met=p95 <= 80)


def longest_task_in_a_flood(tab):
    tab.start_session(agent="load")
    tab.page.evaluate(WATCH_TASKS)
    tab.send("flood 20000")
    expect(tab.prompt).to_have_value("")
    typed = ""
    while not typed or not tab.page.evaluate("!!document.querySelector('[data-entry=turn_end]')"):
        tab.page.keyboard.type("word ", delay=30)
        typed += "word "
    tab.page.wait_for_timeout(500)
    longest = tab.page.evaluate("longest")
    expect(tab.prompt).to_have_value(typed)
    expect(tab.transcript.get_by_text(END_MARK)).to_be_in_viewport()
    return longest


def typing_in_a_flood(tab, row):
    samples = [longest_task_in_a_flood(tab) for _ in range(ROUNDS)]
    longest = statistics.median(samples)
    # The browser reports no task shorter than 50 ms.
    figure = ", at worst ".join(f"{ms:.0f} ms" if ms else "under 50 ms" for ms in (longest, max(samples)))
    row("Longest task while typing during `flood 20000`", figure, target="at most 100 ms", met=longest <= 100)


def measure(world, row):
    """Calls `row(name, figure, target=, met=)` for each result. No event loop may be running."""
    paths = [session_of(world, entries) for entries in (10, 10_000)]
    with sync_playwright() as playwright:
        tab = Tab(launch(playwright).new_page(viewport={"width": 1440, "height": 900}), world)
        tab.page.add_init_script(PROBES)
        first_load(tab, paths[0], row)
        opening(tab, paths, row)
        chunk_to_paint(tab, row)
        typing_in_a_flood(tab, row)
        assert tab.unexpected_errors() == []


def main():
    with world_in(None) as world:
        measure(world, table("In Chromium", "Measured"))
