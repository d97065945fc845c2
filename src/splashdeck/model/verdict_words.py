"""A verification in plain words: for the user, and for the agent that is to repair its work."""

import textwrap
from collections.abc import Iterator, Sequence

from splashdeck.model import scan_words
from splashdeck.model.checks import CaseChange, CheckResult, Tally, Verification
from splashdeck.model.sandbox import NAMES, Enforced
from splashdeck.model.words import count

_FAILURE_CHARS = 6000
_LISTED = 20
_CHANGES: dict[CaseChange, str] = {
    "broken": "{tests} failed that did not fail on the base",
    "still_failing": "{tests} failed, as on the base",
    "vanished": "{tests} of the base did not run",
    "skipped": "{tests} of the base became skipped or expected to fail",
    "flaky": "{tests} proved flaky, failing in one run and passing in another",
    "fixed": "{tests} went from failing to passing",
    "moved": "{tests} of the base got another name or place",
    "new_proving": "{new} passed, and failed without the change",
    "new_idle": "{new} passed, and did so without the change too",
    "new": "{new} passed",
}


def change_in_words(change: CaseChange, number: int) -> str:
    return _CHANGES[change].format(tests=count(number, "test"), new=count(number, "new test"))


def tally_in_words(tally: Tally) -> str:
    parts = {"failed": tally.failed, "passed": tally.passed, "skipped": tally.skipped}
    return ", ".join(f"{number:,} {word}" for word, number in parts.items() if number) or "no tests"


def has_failed(result: CheckResult) -> bool:
    return bool(result.exit_code or result.failures)


def failure_text(verification: Verification) -> str:
    """What an agent is told: failing tests first, and of hidden checks only that one failed.

    It is empty where the verdict is not the agent's to mend.
    """
    told = [one.text for one in verification.findings if one.effect == "failed" or one.is_mendable]
    if verification.verdict != "failed":
        return "\n\n".join(told)
    failed = [result for result in verification.results if has_failed(result)]
    old = {name for group in verification.tests if group.change == "still_failing" for name in group.names}
    failures = sorted((one for result in failed for one in result.failures), key=lambda one: one.name in old)
    lines = [
        f"- {one.name}{' (fails on the base too)' if one.name in old else ''}\n{_indented(one.message)}".rstrip()
        for one in failures[:_LISTED]
    ]
    total = sum(result.tests.failed for result in failed if result.tests)
    parts = ["\n".join(["Failing tests:", *lines, *_more(total - len(lines))])] if lines else []
    parts += told
    parts += [scan_words.to_mend(scan) for scan in verification.scans if scan.state == "failed"]
    parts += [
        f"The output of `{result.command}`:\n\n{_indented(result.output[-_FAILURE_CHARS:]) or '    (no output)'}"
        for result in failed
    ]
    return "\n\n".join(parts)


def summary(verification: Verification) -> list[str]:
    """A line for each thing worth knowing that the verdict's reason does not say."""
    groups = [f"{group.text}: {_few(group.names, group.count)}" for group in verification.tests]
    return [*groups, *(finding.text for finding in verification.findings if finding.text not in verification.reason)]


def account(verification: Verification) -> Iterator[tuple[str, str]]:
    """The steps of its story, each a sentence and its detail."""
    found, changed = verification, verification.changed
    snapshot = f"Snapshot {found.tree[:10]} differs from {found.base[:10]} in {count(len(changed), 'file')}."
    yield snapshot, "\n".join([*changed[:_LISTED], *_more(len(changed) - _LISTED)])
    if found.enforced:
        yield _confinement(found.enforced), ""
    yield from _runs("In a separate checkout", found.results)
    yield from _runs("Run once more", found.reruns)
    yield from _runs("Hidden from the agent", found.hidden_results)
    yield from _runs("On the base, in an earlier run" if found.baseline_reused else "On the base", found.baseline)
    if found.restored:
        yield "Tests and runner settings were put back as the base has them.", "\n".join(found.restored)
        yield from _runs("With those", found.base_results)
    yield from _runs("With this work's tests on the base's code", found.without_change)
    for group in found.tests:
        yield f"{group.text}.", "\n".join([*group.names, *_more(group.count - len(group.names))])
    for scan in found.scans:
        yield f"Scan, {scan_words.title(scan)}: {scan_words.outcome(scan)}.", scan_words.details(scan)
    yield from ((one.text, one.quote) for one in found.findings if one.quote or one.text not in found.reason)
    detail = f"{found.problem.detail}\n{found.problem.hint}".strip() if found.problem else ""
    yield f"Verdict: {found.verdict}. {found.reason}", detail


def _confinement(enforced: Enforced) -> str:
    if enforced.by is None:
        return f"Nothing confined the checks. {enforced.why_not}".rstrip()
    return f"The checks were confined by {NAMES[enforced.by]}, {'with the' if enforced.network else 'with no'} network."


def _runs(where: str, results: Sequence[CheckResult]) -> Iterator[tuple[str, str]]:
    for result in results:
        tests = f" ({tally_in_words(result.tests)})" if result.tests else ""
        output = result.output.rstrip() if has_failed(result) else ""
        ended = "was stopped" if result.timed_out else f"exited with status {result.exit_code}"
        yield f"{where}, `{result.command}` {ended} after {result.seconds:.1f} s{tests}.", output


def _indented(text: str) -> str:
    return textwrap.indent(text.strip(), "    ")


def _more(number: int) -> list[str]:
    return [f"and {number:,} more"] if number > 0 else []


def _few(names: Sequence[str], total: int) -> str:
    return " ".join([", ".join(names[:3]), *_more(total - 3)])
