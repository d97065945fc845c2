"""What scans do to a verdict. They can lower it, and never raise it."""

from collections.abc import Iterator, Sequence

from splashdeck.model.checks import Observation
from splashdeck.model.dependencies import UNRESOLVED, WAY_ON
from splashdeck.model.scan_words import place, title
from splashdeck.model.scans import SECRETS, Scan, blocks
from splashdeck.model.words import count, some_of


def observations(scans: Sequence[Scan]) -> Iterator[Observation]:
    for scan in scans:
        if scan.state == "failed":
            yield Observation("failed", f"{_found(scan)}.")
        elif scan.state == "suspect" and scan.tool == SECRETS:
            yield Observation("suspect", f"This work may add a secret, at {_places(scan)}.")
        elif scan.state == "suspect":
            way_on = f" {WAY_ON}" if scan.reason == UNRESOLVED else ""
            yield Observation("suspect", f"{_found(scan)}, but {scan.reason}.{way_on}")
        elif scan.fault == "work":
            yield Observation("suspect", f"{_not_run(scan)} It does run on the base.")
        elif scan.fault == "time":
            yield Observation("unverified", _not_run(scan))


def remarks(scans: Sequence[Scan], reason: str) -> str:
    """What a verdict's reason must not leave out, though it changes no verdict."""
    said = [_not_run(scan) for scan in scans if scan.state == "not run"]
    said += [f"For the scan for secrets, {one.reason}." for one in scans if one.tool == SECRETS and one.reason]
    if places := tuple(dict.fromkeys(one for scan in scans for one in scan.suppressions)):
        said.append(f"This work silences a scan at {some_of(places)}.")
    return "".join(f" {text}" for text in said if text not in reason)


def _found(scan: Scan) -> str:
    if scan.tool == SECRETS:
        return f"This work adds a secret, at {_places(scan)}"
    number = scan.new_counts.get("critical", 0) + scan.new_counts.get("high", 0)
    places = _places(scan)
    return f"{title(scan)} has {count(number, 'new finding')}{f', at {places}' if places else ''}"


def _places(scan: Scan) -> str:
    flaws = [flaw for flaw in scan.new if blocks(flaw)] or scan.new
    return some_of(tuple(dict.fromkeys(filter(None, map(place, flaws)))))


def _not_run(scan: Scan) -> str:
    return f"{title(scan)} was not run, as {scan.reason}."
