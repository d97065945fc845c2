"""The manual's pages: their blocks, inline code, links and headings, as GitHub would show them."""

import functools
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[3]
_GENERATED = "<!-- scripts/generate_docs.py writes all that follows."
_MARK = re.compile(r"<!-- (not run|file): (.+?) -->\s*")


@dataclass(frozen=True)
class Block:
    line: int
    """That of its first line of text, counting from 1."""
    language: str
    text: str
    not_run: str = ""
    file: str = ""


@dataclass
class Page:
    name: str
    blocks: list[Block] = field(default_factory=list)
    code: list[tuple[int, str]] = field(default_factory=list)
    links: list[tuple[int, str]] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)

    @property
    def path(self):
        return ROOT / self.name


def parse(name, text):
    page, seen = Page(name), Counter()
    tokens = MarkdownIt().enable("table").parse(text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        line = token.map[0] + 1 if token.map else 0
        if token.type in ("fence", "code_block"):
            mark = before and before.type == "html_block" and _MARK.fullmatch(before.content)
            marks = {mark[1].replace(" ", "_"): mark[2]} if mark else {}
            page.blocks.append(Block(line + 1, token.info.strip(), token.content, **marks))
        if token.type == "inline" and before.type == "heading_open":
            words = "".join(child.content for child in token.children if child.type in ("text", "code_inline"))
            anchor = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            page.anchors.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
        for part in token.children or [token]:
            if part.type == "code_inline":
                page.code.append((line, part.content))
            elif part.type in ("link_open", "image"):
                page.links.append((line, part.attrs.get("href") or part.attrs.get("src") or ""))
            elif part.type in ("html_block", "html_inline"):
                page.links += [(line, link) for link in re.findall(r'(?:src|srcset|href)="([^"]*)"', part.content)]
    # What a generator wrote from the parser is compared with that by its own test.
    if _GENERATED in text:
        end = text.count("\n", 0, text.index(_GENERATED))
        page.blocks = [block for block in page.blocks if block.line <= end]
        page.code = [(line, code) for line, code in page.code if line <= end]
    return page


@functools.cache
def read(name):
    return parse(name, (ROOT / name).read_text(encoding="utf-8"))


def manual():
    docs = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md"))
    return [read(name) for name in ("README.md", "CONTRIBUTING.md", *docs)]
