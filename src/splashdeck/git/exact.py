"""What a tree does not say of its files: bytes that git converted as it stored them, and modes that it overlooks.

Only files that a setting or an attribute lets git convert are read, and only when they have changed since the last
look. Their bytes are kept outside the repository, since a filter may be there to keep them out of it.
"""

import asyncio
import contextlib
import hashlib
import io
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from splashdeck.git.command import Git
from splashdeck.git.diffs import SUBMODULE, shown_path
from splashdeck.git.snapshots import Glance, check_out, facts_of
from splashdeck.git.stand_ins import LARGEST_TRACKED, MIB
from splashdeck.model.base import Record, new_id
from splashdeck.model.problems import failed

ALL_KEPT = 32 * MIB
"""Of the converted files of one snapshot."""

LINK, PLAIN, EXECUTABLE = "120000", "100644", "100755"
_AT_ONCE = 32 * MIB
_CLOCK_SLACK = 2_000_000_000
"""The coarsest step in a file system's times, in nanoseconds."""
_CONVERTED = ":(exclude,attr:!text !eol !crlf !filter !ident !working-tree-encoding)"
_USUAL = {"core.autocrlf": "false", "core.filemode": "true", "core.symlinks": "true"}

Source = Literal["blob", "crlf", "kept", "checkout"]


class Form(Record, frozen=True, array_like=True):
    """A file as it is on disk."""

    mode: str
    """As git writes one."""
    source: Source
    """Its bytes are the blob's, those with CRLF line ends, a copy of ours, or too many to keep, and left to git."""
    id: str
    """What the blob of its very bytes would be called. Empty if they were not read."""
    private: int = 0
    """Its permissions, if not everybody may read it."""


class Exact(Record, frozen=True):
    tree: str
    since: int
    """When the look began."""
    forms: dict[bytes, Form]
    """Of the files that the tree alone would not give back."""


class Wanted(NamedTuple):
    blob: str
    form: Form


async def exact_of(glance: Glance, top: Path, began: int, earlier: Exact | None, kept: Path | None) -> Exact:
    """Copies go in `kept`, if that is given."""
    git, folder = glance.scratch.at(top), glance.scratch.folder
    settings, listing = await asyncio.gather(
        git.attempt("config", "--type=bool-or-str", "--get-regexp", r"^core\.(autocrlf|filemode|symlinks)$"),
        _listing(git, _CONVERTED),
    )
    given = dict(line.partition(" ")[::2] for line in settings.output.decode(errors="replace").splitlines())
    # What was converted once may still look unchanged to git, though the setting has gone.
    converted = [path for path, form in earlier.forms.items() if not form.private] if earlier else []
    if _USUAL | given != _USUAL or any(b"\t" + path + b"\0" not in listing for path in converted[:100]):
        listing = await _listing(git)
    if folder != top:
        # Some versions of git look up the wrong path's attributes when they are given a folder.
        inside = b"\t" + bytes(folder.relative_to(top)) + b"/"
        listing = b"".join(line + b"\0" for line in listing.split(b"\0") if inside in line)
    moved: set[bytes] = set()
    if earlier and listing:
        names = await git.attempt("diff-tree", "-r", "-z", "--name-only", earlier.tree, glance.tree)
        earlier, moved = None if names.code else earlier, set(names.output.split(b"\0"))
    changed = [path for path in (*glance.found.edited, *glance.found.untracked) if path not in glance.large]
    forms = await asyncio.to_thread(_forms, top, listing, changed, _Memory(earlier, moved), kept)
    return Exact(glance.tree, began, forms)


async def write_files(git: Git, tree: str, files: Mapping[bytes, Wanted], kept: Path, into: Path) -> None:
    """Write files of a snapshot below another folder, as they were. `git` is at the top."""
    stored = [path for path, file in files.items() if file.form.source in ("blob", "crlf")]
    asked = "".join(f"{files[path].blob}\n" for path in stored).encode()
    sizes = (await git.raw("cat-file", "--batch-check=%(objectsize)", stdin=asked)).splitlines()
    for batch in _batches(zip(stored, sizes, strict=True)):
        asked = "".join(f"{files[path].blob}\n" for path in batch).encode()
        blobs = await git.raw("--no-replace-objects", "cat-file", "--batch=%(objectsize)", stdin=asked)
        await asyncio.to_thread(_write_blobs, into, {path: files[path].form for path in batch}, io.BytesIO(blobs))
    if left := [path for path, file in files.items() if file.form.source == "checkout"]:
        await check_out(git, tree, left, into)
    await asyncio.to_thread(_write_kept, into, {path: file.form for path, file in files.items()}, kept)


def blob_id(data: bytes, like: str) -> str:
    return hashlib.new("sha1" if len(like) == 40 else "sha256", b"blob %d\0" % len(data) + data).hexdigest()


class _Memory(NamedTuple):
    earlier: Exact | None
    moved: set[bytes]
    """What git has otherwise than it had then."""


async def _listing(git: Git, *only: str) -> bytes:
    plain = git.setting(GIT_LITERAL_PATHSPECS="0")
    return await plain.raw("ls-files", "--stage", "-z", "--", *only)


def _forms(top: Path, listing: bytes, changed: list[bytes], memory: _Memory, kept: Path | None) -> dict[bytes, Form]:
    forms, room, start = {}, ALL_KEPT, bytes(top) + b"/"
    for path, facts in facts_of(top, changed).items():
        if private := _private(facts):
            forms[path] = Form(_mode(facts), "blob", "", private)
    settled, known = (memory.earlier.since - _CLOCK_SLACK, memory.earlier.forms) if memory.earlier else (0, {})
    for line in listing.split(b"\0")[:-1]:
        entry, _, path = line.partition(b"\t")
        try:
            facts = os.lstat(start + path)
        except OSError:
            continue
        if facts.st_ctime_ns < settled and path not in memory.moved:
            if form := known.get(path):
                forms[path] = form
                room -= facts.st_size if form.source == "kept" else 0
            continue
        mode, blob, _ = entry.decode().split()
        if mode == SUBMODULE or not stat.S_ISREG(facts.st_mode):
            continue
        form = _form(start + path, facts, blob, room, kept)
        room -= facts.st_size if form.source == "kept" else 0
        if form != Form(mode, "blob", blob):
            forms[path] = form
    return forms


def _form(file: bytes, facts: os.stat_result, blob: str, room: int, kept: Path | None) -> Form:
    data = None
    source: Source = "checkout"
    if facts.st_size <= LARGEST_TRACKED:
        with contextlib.suppress(OSError), open(file, "rb") as opened:  # noqa: PTH123
            data = opened.read()
    id = "" if data is None else blob_id(data, blob)
    if data is None:
        pass
    elif id == blob:
        source = "blob"
    elif data.count(b"\n") == data.count(b"\r\n") and blob_id(data.replace(b"\r\n", b"\n"), blob) == blob:
        source = "crlf"
    elif len(data) <= room:
        source = "kept"
        if kept and not (kept / id).exists():
            kept.mkdir(parents=True, exist_ok=True)
            (partial := kept / new_id()).write_bytes(data)
            partial.replace(kept / id)
    return Form(_mode(facts), source, id, _private(facts))


def _mode(facts: os.stat_result) -> str:
    return EXECUTABLE if facts.st_mode & stat.S_IXUSR else PLAIN


def _private(facts: os.stat_result) -> int:
    return facts.st_mode & 0o777 if stat.S_ISREG(facts.st_mode) and facts.st_mode & 0o044 != 0o044 else 0


def _batches(sizes: Iterable[tuple[bytes, bytes]]) -> Iterator[list[bytes]]:
    batch, total = [], 0
    for path, size in sizes:
        if not size.isdigit():
            raise failed(f"The repository no longer has {shown_path(path)} as it was then.", "Nothing was changed.")
        batch.append(path)
        if (total := total + int(size)) > _AT_ONCE:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _write_blobs(into: Path, forms: Mapping[bytes, Form], blobs: io.BytesIO) -> None:
    for path, form in forms.items():
        data = blobs.read(int(blobs.readline()) + 1)[:-1]
        _write(into / os.fsdecode(path), form, data.replace(b"\n", b"\r\n") if form.source == "crlf" else data)


def _write_kept(into: Path, forms: Mapping[bytes, Form], kept: Path) -> None:
    for path, form in forms.items():
        if form.source == "kept":
            _write(into / os.fsdecode(path), form, (kept / form.id).read_bytes())
        if form.private:
            (into / os.fsdecode(path)).chmod(form.private)


def _write(file: Path, form: Form, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if form.mode == LINK:
        file.symlink_to(os.fsdecode(data))
        return
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if form.mode == EXECUTABLE else 0o666)
    with os.fdopen(descriptor, "wb") as opened:
        opened.write(data)
