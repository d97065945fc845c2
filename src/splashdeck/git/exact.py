"""What a tree does not say of its files: bytes that git converted as it stored them, and modes that it overlooks.

Only files that a setting or an attribute lets git convert are read, and only when they have changed since the last
look. Their bytes are kept outside the repository, since a filter may be there to keep them out of it.
"""

import asyncio
import contextlib
import hashlib
import io
import os
import shutil
import stat
from collections.abc import Awaitable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from splashdeck.git.command import Git, Reply
from splashdeck.git.diffs import shown_path
from splashdeck.git.indexes import OPTIONS
from splashdeck.git.modes import EXECUTABLE, LINK, PLAIN, SUBMODULE
from splashdeck.git.snapshots import Glance, check_out, facts_of
from splashdeck.git.stand_ins import LARGEST_TRACKED, MIB
from splashdeck.model.base import Record, new_id
from splashdeck.model.problems import failed
from splashdeck.system.files import changed_ns, is_executable, write_link
from splashdeck.system.paths import write_private
from splashdeck.system.spellings import git_bytes

ALL_KEPT = 32 * MIB
"""Of the converted files of one snapshot."""

_AT_ONCE = 32 * MIB
_NAMED = 20
"""Git holds each path that it is given against every file."""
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


async def exact_of(glance: Glance, top: Path, began: int, earlier: Exact | None, kept: Path, *, keep: bool) -> Exact:
    """With `keep`, copies are left in `kept`, with what spares the next look from starting afresh."""
    git, folder = glance.scratch.at(top), glance.scratch.folder
    touched = await _touched_since(git, earlier, glance.tree, kept) if earlier else None
    tree = await glance.tree
    if earlier and touched is not None:
        forms = {path: form for path, form in earlier.forms.items() if path not in touched}
        listing = await _entries_of(git, touched)
    else:
        forms, listing = {}, await _convertible(git, everything=bool(earlier and _has_conversions(earlier)))
    inside = git_bytes(folder.relative_to(top)) + b"/" if folder != top else b""
    entries = {path: entry for path, entry in listing.items() if path.startswith(inside)}
    changed = [path for path in (*glance.found.edited, *glance.found.untracked) if path not in glance.large]

    def read() -> None:
        recent = _read_forms(forms, top, changed, entries, kept if keep else None, began - _CLOCK_SLACK)
        if keep and (entries or touched is not None):
            _remember(Path(git.env["GIT_INDEX_FILE"]), recent, kept, began)

    await asyncio.to_thread(read)
    return Exact(tree, began, forms)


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


def _has_conversions(exact: Exact) -> bool:
    """What was converted once may still look unchanged to git, though the setting has gone."""
    return any(form.id or form.source != "blob" for form in exact.forms.values())


async def _convertible(git: Git, *, everything: bool) -> dict[bytes, bytes]:
    # Always of the whole checkout: given a folder, some versions of git look up the wrong path's attributes.
    settings, listing = await asyncio.gather(
        git.attempt("config", "--type=bool-or-str", "--get-regexp", r"^core\.(autocrlf|filemode|symlinks)$"),
        _listing(git, _CONVERTED),
    )
    given = dict(line.partition(" ")[::2] for line in settings.output.decode(errors="replace").splitlines())
    return await _listing(git) if everything or _USUAL | given != _USUAL else listing


async def _entries_of(git: Git, paths: set[bytes]) -> dict[bytes, bytes]:
    named = [f":(literal){os.fsdecode(path)}" for path in paths] if len(paths) <= _NAMED else []
    return {path: entry for path, entry in (await _listing(git, *named)).items() if path in paths} if paths else {}


async def _listing(git: Git, *only: str) -> dict[bytes, bytes]:
    """Each file's mode and blob."""
    output = await git.setting(GIT_LITERAL_PATHSPECS="0").raw("ls-files", "--stage", "-z", "--", *only)
    return {path: entry for entry, _, path in (line.partition(b"\t") for line in output.split(b"\0")[:-1])}


async def _touched_since(git: Git, earlier: Exact, tree: Awaitable[str], kept: Path) -> set[bytes] | None:
    """By the stat data in the index of the earlier look. None if that left none."""
    index = kept / f"{earlier.since}.index"
    if not index.exists():
        return None

    async def other_blobs() -> Reply:
        trees = earlier.tree, await tree
        return await git.attempt("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", *trees)

    strict = (*OPTIONS, "-c", "core.fileMode=true", "-c", "core.symlinks=true")
    replies = await asyncio.gather(
        git.setting(GIT_INDEX_FILE=str(index)).attempt(
            *strict, "diff-files", "-z", "--name-only", "--ignore-submodules"
        ),
        other_blobs(),
    )
    try:
        recent = await asyncio.to_thread(index.with_suffix(".recent").read_bytes)
    except OSError:
        return None
    if any(reply.code for reply in replies):
        return None
    return {path for names in (recent, *(reply.output for reply in replies)) for path in names.split(b"\0") if path}


def _remember(index: Path, recent: list[bytes], kept: Path, began: int) -> None:
    """Stat data cannot show a change to a `recent` file that comes within the same tick of the clock."""
    kept.mkdir(parents=True, exist_ok=True)
    for old in (*kept.glob("*.recent"), *kept.glob("*.index")):
        old.unlink(missing_ok=True)
    shutil.copy2(index, kept / f"{began}.index")
    write_private(kept / f"{began}.recent", b"\0".join(recent))


def _read_forms(
    forms: dict[bytes, Form],
    top: Path,
    changed: list[bytes],
    entries: dict[bytes, bytes],
    kept: Path | None,
    settled: int,
) -> list[bytes]:
    """Add to `forms`, and return the files that have been written since `settled`."""
    for path, facts in facts_of(top, changed).items():
        if private := _private(facts):
            forms.setdefault(path, Form(_mode(facts), "blob", "", private))
    copied = facts_of(top, (path for path, form in forms.items() if form.source == "kept"))
    room, recent = ALL_KEPT - sum(facts.st_size for facts in copied.values()), []
    for path, facts in facts_of(top, entries).items():
        mode, blob, _ = entries[path].decode().split()
        if mode == SUBMODULE or not stat.S_ISREG(facts.st_mode):
            continue
        form = _form(file := bytes(top) + b"/" + path, facts, mode, blob, room, kept)
        room -= facts.st_size if form.source == "kept" else 0
        recent += [path] if changed_ns(file, facts) >= settled else []
        if form != Form(mode, "blob", blob):
            forms[path] = form
    return recent


def _form(file: bytes, facts: os.stat_result, mode: str, blob: str, room: int, kept: Path | None) -> Form:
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
    return Form(_mode(facts, mode), source, id, _private(facts))


def _mode(facts: os.stat_result, in_git: str = PLAIN) -> str:
    return EXECUTABLE if is_executable(facts, in_git=in_git == EXECUTABLE) else PLAIN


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
        write_link(file, data)
        return
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if form.mode == EXECUTABLE else 0o666)
    with os.fdopen(descriptor, "wb") as opened:
        opened.write(data)
