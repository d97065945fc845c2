"""Links lead somewhere, and a reader can get from the README to every page."""

import posixpath
import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.support.manual.pages import ROOT, manual, parse, read


def targets(page):
    """Each link within the repository: its line, the file's name from the top, and the anchor."""
    for line, link in page.links:
        if not (parts := urlsplit(link)).scheme:
            path = posixpath.join(posixpath.dirname(page.name), unquote(parts.path)) if parts.path else page.name
            yield line, posixpath.normpath(path), unquote(parts.fragment)


def broken(page):
    for line, name, anchor in targets(page):
        if not (ROOT / name).exists():
            yield f"{page.name}:{line}: There is no {name}."
        elif anchor and name.endswith(".md") and anchor not in (anchors := read(name).anchors):
            yield f"{page.name}:{line}: {name} has no #{anchor}. It has: {', '.join(sorted(anchors))}"


def test_every_link_anchor_and_picture_is_there():
    if faults := [fault for page in (*manual(), read("CHANGELOG.md")) for fault in broken(page)]:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize("text", ["[a](gone.md)", "[a](tasks.md#gone)", "![a](gone.png)", '<img src="gone.png">'])
def test_a_broken_link_is_caught(text):
    assert len(list(broken(parse("docs/new.md", f"[b](tasks.md) and [c](../README.md#limits)\n\n{text}")))) == 1


def test_every_page_is_two_clicks_from_the_readme_and_every_picture_is_shown():
    near = {"README.md"}
    for _ in range(2):
        near |= {name for page in manual() if page.name in near for _, name, _ in targets(page)}
    lost = [page.name for page in manual() if page.name not in near]
    assert not lost, "Link to each from README.md, or from the page of its topic that README.md lists."
    shown = {name for page in manual() for _, name, _ in targets(page)}
    assert {path.relative_to(ROOT).as_posix() for path in (ROOT / "docs/images").iterdir()} - shown == set()


def test_a_page_that_is_named_outside_a_link_is_there():
    """As in a message, a comment, or the comments of an example."""
    files = [file for folder in ("src", "scripts", "benchmarks") for file in (ROOT / folder).rglob("*.py")]
    named = {name for file in files for name in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(encoding="utf-8"))}
    for page in manual():
        texts = "".join(block.text for block in page.blocks)
        named |= {posixpath.join(posixpath.dirname(page.name), name) for name in re.findall(r"see (\S+\.md)", texts)}
    assert [name for name in named if not (ROOT / name).exists()] == []
