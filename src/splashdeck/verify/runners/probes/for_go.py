"""Stands in for `go`. It runs `go test` with -json, and prints what the plain command would have."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
from collections import defaultdict, deque

from .journal import Journal
from .relay import relay, show, wrapper

_OUTCOMES = {"pass": "passed", "skip": "skipped", "fail": "failed"}
_RANKS = list(_OUTCOMES.values())
_KEPT_LINES = 200
# After one line that begins with ^V, go takes no result from a line that does not, such as one that init() prints.
# The testing package writes the log once it has run the tests.
_AROUND = r"""
binary=$1; shift
printf '\026=== NAME  \n'
"$binary" -test.testlogfile="$log" "$@"
status=$?
[ -s "$log" ] && finished=yes || finished=no
rm -f "$log"
printf '\n%s %s %s\n' $mark $finished "$PWD"
exit $status
"""


def main(go: str, *words: str) -> int:
    at = 2 if words[0] == "-C" else 1 if words[0].startswith("-C=") else 0
    given = " ".join([*os.environ.get("GOFLAGS", "").split(), *words]).partition(" -args ")[0]

    def has(*flags: str) -> bool:
        return re.search(rf"(^| )--?(test\.)?({'|'.join(flags)})($| |=(?!false))", given) is not None

    if words[at : at + 1] != ("test",) or has("c", "n", "h", "help", "list", "fuzz"):
        os.execv(go, [go, *words])
    following = words[at + 1] if words[at + 1 :] else ""
    at += 3 if following == "-C" else 2 if following.startswith("-C=") else 1
    around, mark = wrapper(_AROUND)
    quote = '"' if "'" in around else "'"
    flags = ["-json", *([] if has("count") else ["-count=1"])]
    flags += [] if has("exec") else [f"-exec=/bin/sh {quote}{around}{quote}"]
    reader = Reader(Journal("go"), mark, as_json=has("json"), verbose=has("v", "bench"), wrapped=not has("exec"))
    code = relay([go, *words[:at], *flags, *words[at:]], reader.take)
    reader.close(code)
    return code


class Package:
    def __init__(self) -> None:
        self.folder = ""
        self.finished = False
        self.summed_up = False
        self.running: set[str] = set()
        self.results: dict[str, tuple[str, str]] = {}
        self.output: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_KEPT_LINES))

    def ended_within(self, test: str) -> bool:
        """If so, go puts down to that test what it says of the whole package, a pass included."""
        return bool(self.folder) and not any(line.lstrip().startswith("--- ") for line in self.output[test])

    def files(self) -> dict[str, str]:
        found = {}
        for path in glob.glob(f"{glob.escape(self.folder)}/*_test.go") if self.folder else ():
            with contextlib.suppress(OSError), open(path, errors="replace") as file:
                found.update(dict.fromkeys(re.findall(r"^func (\w+)\(", file.read(), re.M), path))
        return found


class Reader:
    def __init__(self, journal: Journal, mark: str, *, as_json: bool, verbose: bool, wrapped: bool) -> None:
        self._journal, self._mark = journal, mark
        self._as_json, self._verbose, self._wrapped = as_json, verbose, wrapped
        self._packages: defaultdict[str, Package] = defaultdict(Package)
        self._builds: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_KEPT_LINES))
        self._whole, self._failed = True, False

    def take(self, line: str) -> None:
        try:
            event = dict(json.loads(line))
        except (ValueError, TypeError):
            show(line)
            if old := re.fullmatch(r"FAIL\t(\S+) (\[\w+ failed\])\n", line):  # before Go 1.24
                self._broken(old[1], old[2])
            return
        action, name, test, text = (event.get(key, "") for key in ("Action", "Package", "Test", "Output"))
        if text.startswith(self._mark):
            _, finished, self._packages[name].folder = text.rstrip("\n").split(" ", 2)
            self._packages[name].finished = finished == "yes"
            return
        if self._as_json:
            show(line)
        if test and self._packages[name].ended_within(test):
            test = ""
        if action == "build-output":
            self._builds[event.get("ImportPath", "")].append(text)
            self._say(text)
        elif action == "output":
            self._output(self._packages[name], test, text)
        elif action == "run":
            self._packages[name].running.add(test)
        elif action in _OUTCOMES and test:
            self._end_test(self._packages[name], test, _OUTCOMES[action])
        elif action in _OUTCOMES:
            self._end_package(name, action, "".join(self._builds.get(event.get("FailedBuild", ""), ())))

    def close(self, code: int) -> None:
        self._journal.close(whole=self._whole and not self._packages and (self._failed or not code))

    def _say(self, text: str) -> None:
        if not self._as_json:
            show(text)

    def _output(self, package: Package, test: str, text: str) -> None:
        if not text.strip() or text.startswith("\x16"):
            return
        package.summed_up |= not test and text in ("PASS\n", "FAIL\n")
        if self._verbose or not (test or text == "PASS\n"):
            self._say(text)
        if not text.startswith("=== "):
            package.output[test].append(text)

    def _end_test(self, package: Package, test: str, outcome: str) -> None:
        package.running.discard(test)
        lines = package.output.pop(test, deque())
        heads = [line for line in lines if line.lstrip().startswith("--- ")]
        body = "".join(line for line in lines if line not in heads)
        if outcome == "failed" and not self._verbose:
            self._say("".join(heads) + body)
        # With -count=2, or a line that was only printed, a test ends more than once.
        results = [(outcome, "" if outcome == "passed" else body), package.results.get(test, ("passed", ""))]
        package.results[test] = max(results, key=lambda result: _RANKS.index(result[0]))

    def _end_package(self, name: str, action: str, build: str) -> None:
        package = self._packages.pop(name, None) or Package()
        for test in sorted(package.running):
            if not test.startswith("Benchmark"):
                package.summed_up = False
                package.output[test].append("The test began, but never came to an end.\n")
                self._end_test(package, test, "failed")
        ran = bool(package.folder or package.results)
        cut_short = ran and not (package.summed_up and (package.finished or not self._wrapped))
        self._whole &= not cut_short
        files = package.files()
        for test, (outcome, message) in package.results.items():
            # A binary that claims success, though its tests never finished, has printed these itself.
            if not (outcome == "passed" and action == "pass" and cut_short):
                self._journal.case(f"{name}::{test}", outcome, files.get(test.partition("/")[0], ""), message)
        failures = any(outcome == "failed" for outcome, _ in package.results.values())
        self._failed |= failures
        if action == "fail" and not failures:
            self._broken(name, build or "".join(package.output[""]))

    def _broken(self, package: str, message: str) -> None:
        self._failed = True
        self._journal.case(package, "failed", "", message, loads=True)
