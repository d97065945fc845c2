"""Stands in for `cargo`, and reads what `cargo test` runs.

A test binary's results come from libtest's log file. Those of doc tests come from rustdoc's output, and so do all
results in a project that has a `runner` of its own.
"""

from __future__ import annotations

import json
import os
import re

from .journal import Journal
from .relay import relay, show, wrapper

_OUTCOMES = {"ok": "passed", "failed": "failed", "ignored": "skipped"}
_KEPT_CHARS = 2000
_COLOURS = re.compile(r"\x1b(\[[0-9;]*m|\(B)")
_DOC_TEST = re.compile(r"(.+?) - (?:(.*) )?\(line (\d+)\)")
_RESULT = re.compile(r"test (.+?)(?: - (?:should panic|compile|compile fail))? \.\.\. (ok|FAILED|ignored)\b(?:, (.*))?")
# Doc tests have no dependency file. A binary without libtest, as with `harness = false`, does not know the option.
_AROUND = r"""
[ -f "$1.d" ] || exec "$@"
binary=$1; shift
grep -qF 'Write logs to the specified file' "$binary" && set -- --logfile "$log" "$@" || log=
printf '%s\t%s\t%s\t%s\n' $mark "$binary" "$PWD" "$log"
"$binary" "$@"
status=$?
printf '%s\t%s\n' $mark $status
exit $status
"""


def main(cargo: str, *given: str) -> int:
    at = 0
    while at < len(given) and given[at].startswith(("-", "+")):
        at += 2 if given[at] in ("--config", "--color", "-Z", "-C") else 1
    if given[at : at + 1] not in (("test",), ("t",)) or {"--no-run", "--list", "--help", "-h"} & set(given):
        os.execv(cargo, [cargo, *given])
    around, mark = wrapper(_AROUND)
    flags = [] if "--no-fail-fast" in given else ["--no-fail-fast"]
    if not (_has_runner() or re.search(r"--logfile|\.runner\b", " ".join(given))):
        flags += ["--config", f"target.'cfg(all())'.runner={json.dumps(['/bin/sh', around], ensure_ascii=False)}"]
    # Quiet output does not name the doc tests that pass.
    words = [word for word in (*given[: at + 1], *flags, *given[at + 1 :]) if word not in ("-q", "--quiet")]
    os.environ["CARGO_TERM_QUIET"] = "false"
    reader = Reader(Journal("cargo"), mark)
    code = relay([cargo, *words], reader.take, with_errors=os.path.sameopenfile(1, 2))
    reader.close(code)
    return code


def _upwards(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder, *(_upwards(parent) if parent != folder else ())]


def _read(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, errors="replace") as file:
        return file.read(64 * 1024 * 1024)


def _has_runner() -> bool:
    """One for a target's name wins over ours, but cargo refuses two that are chosen by `cfg`."""
    homes = [os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo")]
    homes += [f"{folder}/.cargo" for folder in _upwards(os.getcwd())]
    texts = [_read(f"{home}/{name}") for home in homes for name in ("config.toml", "config")]
    return any("cfg(" in text and re.search(r"^[^#]*\brunner\b", text, re.M) for text in texts)


def _source(path: str, folder: str) -> str:
    """Cargo's paths begin at the workspace, which is `folder` or above it."""
    places = [os.path.join(above, path) for above in _upwards(folder)]
    return os.path.normpath(next(filter(os.path.isfile, places), places[0]))


def _module_file(root: str, test: str) -> str:
    file, folder = root, os.path.dirname(root)
    for module in test.split("::")[:-1]:
        folder = f"{folder}/{module}"
        file = next(filter(os.path.isfile, (f"{folder}.rs", f"{folder}/mod.rs")), file)
    return file


class Block:
    """What libtest prints for one binary."""

    def __init__(self, source: str = "", log: str = "") -> None:
        self.source, self.log = source, log
        self.count: int | None = None
        self.results: dict[str, str] = {}
        self.messages: dict[str, str] = {}
        self.summed_up = False
        self._listing = True
        self._about = ""

    def take(self, line: str) -> None:
        if self.count is None:
            started = re.fullmatch(r"running (\d{1,9}) tests?", line)
            self.count = int(started[1]) if started else None
        elif line in ("failures:", "successes:", "stack backtrace:"):
            self._listing, self._about = False, ""
        elif line.startswith("test result: "):
            self.summed_up = True
        elif self._listing:
            if (result := _RESULT.fullmatch(line)) and self.results.get(result[1]) != "failed":
                self.results[result[1]] = _OUTCOMES[result[2].lower()]
                self.messages[result[1]] = result[3] or ""
        elif heading := re.fullmatch(r"---- (.+) stdout ----", line):
            self._about = heading[1]
        elif self._about and not line.startswith("note: run with `RUST_BACKTRACE"):
            # What the test printed comes before the panic, and matters less.
            panic = re.match(r"thread '.*' (?:\(\d+\) )?(panicked at .*)", line)
            kept = "" if panic else self.messages.get(self._about, "")
            if len(kept) < _KEPT_CHARS:
                self.messages[self._about] = f"{kept}{panic[1] if panic else line}\n"

    def trust_the_log(self) -> None:
        # An entry is the outcome, a reason that may have several lines, and the test's name.
        entries = re.split(r"^(ok|failed|ignored)(?=[ :])", _read(self.log), flags=re.M)[1:]
        names = [entry.rstrip().rpartition(" ")[2] for entry in entries[1::2]]
        self.results = {name: _OUTCOMES[word] for word, name in zip(entries[::2], names, strict=True)}


class Reader:
    def __init__(self, journal: Journal, mark: str) -> None:
        self._journal, self._mark = journal, mark
        self._block = Block()
        self._doc_tests: list[tuple[str, int, str, str, str]] = []
        self._errors = ""
        self._whole, self._failed = True, False

    def take(self, line: str) -> None:
        text, marked, told = line.replace("warning: `--logfile` is deprecated", "").partition(f"{self._mark}\t")
        show(text)
        text = _COLOURS.sub("", text).rstrip("\n")
        self._block.take(text)
        if (self._errors or text.startswith("error")) and len(self._errors) < _KEPT_CHARS:
            self._errors += f"{text}\n"
        if marked and "\t" in told:
            binary, folder, log = told.rstrip("\n").split("\t")
            self._end_block()
            # The first of its dependencies is the root of its crate.
            root = re.search(r"\.d: ((?:\\ |\S)+)", _read(os.path.join(folder, f"{binary}.d")))
            self._block = Block(_source(root[1].replace("\\ ", " "), folder) if root else folder, log)
        elif marked:
            self._end_block(int(told))
        elif self._block.summed_up and not self._block.source:
            self._end_block()

    def close(self, code: int) -> None:
        self._end_block()
        for file, _, item, outcome, message in sorted(self._doc_tests):
            self._journal.case(f"{file}::doc {item}".rstrip(), outcome, file, message)
        if code and not self._failed:
            self._journal.case("cargo test", "failed", "", self._errors or f"It exited with {code}.", loads=True)
        self._journal.close(whole=self._whole)

    def _end_block(self, status: int = 0) -> None:
        block, self._block = self._block, Block()
        source = block.source
        if source and not block.log:
            self._failed |= bool(status)
            self._journal.case(source, "failed" if status else "passed", source)
            return
        if block.log:
            block.trust_the_log()
            self._whole &= os.path.exists(block.log)
        if source or block.count is not None:
            self._whole &= block.summed_up and len(block.results) == block.count
        for name, outcome in block.results.items():
            message = "" if outcome == "passed" else block.messages.get(name, "")
            if doc := _DOC_TEST.fullmatch(name):
                self._doc_tests.append((_source(doc[1], os.getcwd()), int(doc[3]), doc[2] or "", outcome, message))
            else:
                file = source and _module_file(source, name)
                self._journal.case(f"{source or 'cargo'}::{name}", outcome, file, message)
        if status and "failed" not in block.results.values():
            self._journal.case(source, "failed", source, f"Its tests ended with status {status}.", loads=True)
        self._failed |= bool(status) or "failed" in block.results.values()
