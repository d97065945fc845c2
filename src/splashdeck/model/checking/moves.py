"""Modules that the work moved, and the base's tests with their imports pointed at the new places.

The imports are worked out from the moves, and nothing is taken from the work's tests.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Edit

Moves = Mapping[PurePosixPath, PurePosixPath]

_RELATIVE_IMPORT = re.compile(r"""(\b(?:from|import|require\w*|\w*[mM]ock|importActual)[\s(]*["'])(\.\.?/[^"'\n]+)""")


def moved_modules(product: Sequence[Edit]) -> Moves:
    """A removed file has moved if one new file, and no other, holds most of its lines."""
    code = [edit for edit in product if names.is_code(edit.file) and not edit.is_link]
    holders = defaultdict(list)
    for edit in code:
        for line in _lines(edit.new) if edit.old is None else ():
            holders[line].append(edit.file)
    moves = {}
    for edit in code:
        lines = _lines(edit.old) if edit.new is None else set()
        shares = Counter(file for line in lines for file in holders[line])
        heirs = [file for file, share in shares.items() if share * 2 >= len(lines)]
        if len(heirs := [file for file in heirs if file.name == edit.file.name] or heirs) == 1:
            moves[edit.file] = heirs[0]
    # A package's own file is often empty, and goes where its modules went.
    gone = {edit.file for edit in code if edit.new is None}
    packages = {old.with_name("__init__.py"): new.with_name("__init__.py") for old, new in moves.items()}
    return {old: new for old, new in packages.items() if old in gone} | moves


def following(moves: Moves, test: PurePosixPath, text: str) -> str:
    if test.suffix in names.SCRIPT_SUFFIXES:
        return _RELATIVE_IMPORT.sub(lambda found: found[1] + _relative(moves, test.parent, found[2]), text)
    if test.suffix == ".py":
        modules = [(_module(old), _module(new)) for old, new in moves.items() if old.suffix == new.suffix == ".py"]
        for old, new in sorted(modules, key=lambda pair: -len(pair[0])):
            # Any folder above both may be the one that imports start from.
            for root in range(min(len(old), len(new))):
                if old[:root] == new[:root] and old[-1] in text:
                    text = _with_module(text, old[root:], new[root:])
    return text


def _lines(text: str | None) -> set[str]:
    return {line.strip() for line in (text or "").split("\n") if re.search(r"\w", line)}


def _relative(moves: Moves, folder: PurePosixPath, spelled: str) -> str:
    target = PurePosixPath(posixpath.normpath(folder / spelled))
    for old, new in moves.items():
        if target == old:
            place = new
        elif target in (old.with_suffix(""), old.with_suffix(".js")) or target / "index" == old.with_suffix(""):
            place = new.with_suffix(".js" if target.suffix == ".js" else "")
        else:
            continue
        path = posixpath.relpath(f"/{place}", f"/{folder}")
        return path if path.startswith("../") else f"./{path}"
    return spelled


def _module(file: PurePosixPath) -> tuple[str, ...]:
    return file.parent.parts if file.stem == "__init__" else file.with_suffix("").parts


def _with_module(text: str, old: Sequence[str], new: Sequence[str]) -> str:
    was, now = re.escape(".".join(old)), ".".join(new)
    if not all(part.isidentifier() for part in (*old, *new)):
        return text
    text = re.sub(rf"(?m)^([ \t]*from\s+){was}(?=\s+import\b)", rf"\g<1>{now}", text)
    text = re.sub(rf"""(\b(?:patch|setattr)\(\s*["']){was}(?=\.\w)""", rf"\g<1>{now}", text)
    text = re.sub(rf"(?m)^([ \t]*import\s+){was}(?=\s+as\b)", rf"\g<1>{now}", text)
    if re.search(rf"(?m)^[ \t]*import\s+{was}[ \t]*(?:#|$)", text):
        text = re.sub(rf"""(?<![\w."'/]){was}(?=\.\w)|(?<=import ){was}\b""", now, text)
    if len(old) == 1:
        return text

    def split_off(found: re.Match[str]) -> str:
        listed = [name.split() for name in re.sub(r"#.*|[()]", "", found[2]).split(",") if name.strip()]
        if all(name[0] != old[-1] for name in listed):
            return found[0]
        source = f"from {'.'.join(new[:-1])} import {new[-1]}" if new[1:] else f"import {now}"
        kept = f"from {'.'.join(old[:-1])} import"
        return found[1] + "; ".join(
            f"{source} as {name[-1]}" if name[0] == old[-1] else f"{kept} {' '.join(name)}" for name in listed
        )

    return re.sub(rf"(?m)^([ \t]*)from\s+{re.escape('.'.join(old[:-1]))}\s+import\s+(\([^)]*\)|.*)", split_off, text)
