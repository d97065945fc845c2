"""Measures the library."""

import itertools
import random
import statistics
import time

from playwright.sync_api import sync_playwright

from benchmarks.harness import table, world_in
from benchmarks.web import PROBES, ROUNDS
from splashdeck.model.archive import Archived
from splashdeck.model.base import now
from splashdeck.model.transcript import Message, ToolCall
from tests.support.history import write_history
from tests.web.browser import Tab, launch

ENTRIES = 1_000_000
SESSIONS = 10_000
PROJECTS = 5
COMMON = "the to a in is of and file test that it error for function return with this not line value".split()  # noqa: SIM905
LETTERS = "eeeeeeettttttaaaaaooooiiiinnnnssssrrrhhllddccuummfpgwybvkxjqz"
FILTERS = ({}, {}, {"project": "p1"}, {"agent": "load"}, {"status": "archived"}, {"status": "pinned", "project": "p0"})
LISTED = """window.listed = new Promise((resolve) => onChange(
  () => document.querySelector("[aria-label=Sessions] a") && (afterPaint(() => resolve(performance.now())), true)));"""


class Language:
    """Words whose frequencies follow Zipf's law, with names and paths as code has them, and some Chinese."""

    def __init__(self):
        self.random = chance = random.Random(1)
        plain = ["".join(chance.choices(LETTERS, k=chance.randint(3, 9))) for _ in range(50_000)]
        shapes = ("{}",) * 7 + ("{}_{}", "{}.py", "{}()")
        self.words = COMMON + [chance.choice(shapes).format(word, chance.choice(plain)) for word in plain]
        self.han = [chr(0x4E00 + 7 * number) for number in range(2500)]
        self._prose, self._chinese = self._stream(self.words, 2_000_000), self._stream(self.han, 200_000)

    def _stream(self, items, length):
        weights = list(itertools.accumulate(1 / rank for rank in range(1, len(items) + 1)))
        return self.random.choices(items, cum_weights=weights, k=length)

    def text(self):
        stream, glue = (self._chinese, "") if self.random.random() < 0.05 else (self._prose, " ")
        start = self.random.randrange(len(stream) - 200)
        return glue.join(stream[start : start + min(int(4 * self.random.paretovariate(1.5)), 200)])

    def entry(self, id):
        if id % 3:
            return Message(id, "user" if id % 20 == 1 else "agent", self.text())
        return ToolCall(id, "Run", "execute", "completed", output=self.text())

    def queries(self):
        pick = self.random.choice
        for _ in range(5):
            yield from (pick(COMMON), pick(self.words[:500])[:3], pick(self.words), pick(LETTERS))
            yield from (f"{pick(COMMON)} {pick(COMMON)}", f"{pick(COMMON)} {pick(self.words[:5000])}")
            yield from (pick(self.han[:50]), pick(self.han[:10]) + pick(self.han[:10]), pick(self.words) + "absent")


def fill(world, language, sessions, each):
    def fields_of(number):
        fields = {"title": language.text()[:80], "pinned": number % (sessions // 4) == 0}
        return fields | {
            "agent": "load" if number % 37 == 0 else "fake",
            "archived": Archived(now()) if number < sessions // 5 else None,
        }

    entries = range(1, each + 1)
    write_history(world, sessions, lambda _: list(map(language.entry, entries)), fields_of, PROJECTS)


def searching(world, language, entries, row):
    times, found = [], 0
    with world.calling() as call:
        assert not call("library/search", words="the")["indexing"]
        for words, filter in itertools.product(language.queries(), FILTERS):
            started = time.perf_counter()
            found += bool(call("library/search", words=words, filter=filter, each=3)["found"])
            times.append(1000 * (time.perf_counter() - started))
    assert found > len(times) / 2
    p95 = statistics.quantiles(times, n=20)[-1]
    figure = f"{p95:.0f} ms (median {statistics.median(times):.0f}, slowest {max(times):.0f})"
    row(f"Search over {entries:,} entries, p95", figure, target="at most 100 ms", met=p95 <= 100)


def opening(worlds, row):
    """From loading the address to the list's paint. The two take turns, so that any load reaches both alike."""

    def once(tab):
        tab.page.goto("about:blank")
        tab.go("/library")
        return tab.page.evaluate("listed") / 1000

    with sync_playwright() as playwright:
        browser = launch(playwright)
        tabs = [Tab(browser.new_page(viewport={"width": 1440, "height": 900}), world) for world in worlds]
        for tab in tabs:
            tab.page.add_init_script(PROBES + LISTED)
            tab.open("/library")
        few, many = map(statistics.median, zip(*([once(tab) for tab in tabs] for _ in range(ROUNDS)), strict=True))
        assert [tab.unexpected_errors() for tab in tabs] == [[], []]
    name = f"Opening the library with 10,000 sessions ({many:.2f} s), over 100 ({few:.2f} s)"
    row(name, f"{many / few:.2f}", target="at most 2", met=many / few <= 2)


def measure(world, row, entries=ENTRIES):
    """As `web.measure`. It makes its own worlds inside this one, whose daemon stays small."""
    language = Language()
    with world_in(world.root) as small, world_in(world.root) as large:
        fill(small, language, 100, entries // SESSIONS)
        fill(large, language, SESSIONS, entries // SESSIONS)
        searching(large, language, entries, row)
        opening((small, large), row)


def main():
    with world_in(None) as world:
        measure(world, table("The library", "Measured"))
