"""How a delegated reviewer is asked for typed findings, and how they are read."""

import posixpath
from pathlib import PurePosixPath
from typing import get_args

from msgspec.structs import replace

from splashdeck.model.delegations import Opinion, ReviewFinding
from splashdeck.model.prompts import without_mentions
from splashdeck.model.quoting import quoted
from splashdeck.model.review import review_request
from splashdeck.model.stages import Severity
from splashdeck.model.submissions import TEXT_CHARS, Kind, Unreadable, clipped
from splashdeck.model.words import title_from

MAX_FINDINGS = 50
_TITLE_CHARS = 200
_FORM = (
    "Paths in your findings are from the top of the repository; leave out `path` and `line` where there is none. "
    "`findings` is empty only if you read the work and found nothing wrong."
)


def findings_request(base: str | None, note: str, task: str | None, earlier: Opinion | None) -> str:
    parts = [review_request(base, note, task)]
    if earlier:
        found = (f"{finding.severity}: {finding.title} ({finding.path or 'no file'})" for finding in earlier.findings)
        parts.append(f"An earlier review, since which the files may have changed:\n\n{quoted(earlier.summary, *found)}")
    return without_mentions("\n\n".join([*parts, _FORM]))


def findings_in(root: str) -> Kind[Opinion]:
    """`root` is the top of the reviewer's copy."""
    return Kind("findings", Opinion, lambda opinion: _checked_opinion(opinion, root))


def _checked_opinion(opinion: Opinion, root: str) -> Opinion:
    if not opinion.summary.strip(" \n…."):
        raise Unreadable("`summary` is empty.")
    if len(opinion.findings) > MAX_FINDINGS:
        raise Unreadable(f"There are more than {MAX_FINDINGS} findings. Give the worst.")
    findings = sorted(
        (_checked(one, root) for one in opinion.findings), key=lambda f: get_args(Severity).index(f.severity)
    )
    return Opinion(clipped(opinion.summary), tuple(findings))


def _checked(finding: ReviewFinding, root: str) -> ReviewFinding:
    if not finding.title.strip():
        raise Unreadable("A finding has no title.")
    if finding.line is not None and not (0 < finding.line < 1 << 31 and finding.path):
        raise Unreadable("`line` counts from 1, and needs a `path`.")
    path = posixpath.normpath(finding.path.removeprefix(f"{root}/")) if finding.path else None
    if path and (PurePosixPath(path).parts[:1] in (("/",), ("//",), ("..",)) or len(path) > TEXT_CHARS):
        raise Unreadable(f"{path[:200]!r} is not a path from the top of the repository.")
    return replace(finding, title=title_from(finding.title, _TITLE_CHARS), detail=clipped(finding.detail), path=path)
