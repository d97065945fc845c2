"""The scan of a piece of work for secrets that its base does not hold."""

import asyncio
import time

from splashdeck.git.blobs import contents_of, files_mentioning
from splashdeck.git.modes import SUBMODULE
from splashdeck.model.checking.edits import Edit
from splashdeck.model.scans import SECRETS, Flaw, Scan, ScanState, blocks, with_findings
from splashdeck.model.words import some_of
from splashdeck.verify.scans.secrets import ALLOWED, Secret, secrets_in
from splashdeck.verify.scans.silencing import silenced
from splashdeck.verify.variants import Work

_LARGEST = 8 * 1024 * 1024
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")


async def scan_for_secrets(work: Work) -> tuple[Scan, set[str]]:
    """With the values, which no other scan may quote."""
    git, began = work.subject.git, time.monotonic()
    edits, unread = await _with_binary_files(work)
    found = await asyncio.to_thread(
        lambda: [(e, one) for e in edits for one in secrets_in(e.path, e.new or "", git.env)]
    )
    new = [(edit, one) for edit, one in found if one.value not in (edit.old or "")]
    held = await work.base_texts(await files_mentioning(git, work.subject.base, {one.value for _, one in new}))
    held += [edit.old for edit in edits if edit.old and edit.new is None]
    flaws = [_flaw(edit, one) for edit, one in new if not any(one.value in text for text in held)]
    state: ScanState = "failed" if any(map(blocks, flaws)) else "suspect" if flaws else "passed"
    scan = Scan(
        SECRETS,
        "security",
        state,
        round(time.monotonic() - began, 2),
        f"there was too much to read in {some_of(unread)}" if unread else "",
        old=len(found) - len(flaws),
        suppressions=await asyncio.to_thread(silenced, work.edits, ALLOWED.pattern),
    )
    return with_findings(scan, flaws), {one.value for _, one in found}


def _flaw(edit: Edit, secret: Secret) -> Flaw:
    if secret.is_sure:
        return Flaw(secret.kind, "critical", "It looks real.", edit.path, secret.line)
    return Flaw(secret.kind, "medium", "It may be real.", edit.path, secret.line)


async def _with_binary_files(work: Work) -> tuple[list[Edit], tuple[str, ...]]:
    """And the files that are left unread. Without its null bytes, a secret in UTF-16 reads as any other."""
    ids = {
        (edit.path, is_new): id
        for edit in work.edits
        if SUBMODULE not in ((change := work.changes[edit.path]).mode, change.old_mode)
        for is_new, text, id in ((True, edit.new, change.id), (False, edit.old, change.old_id))
        if text == "" and not id.startswith(_EMPTY_BLOBS)
    }
    contents = await contents_of(work.subject.git, ids.values(), _LARGEST)
    texts = {key: contents[id].replace(b"\0", b"").decode("latin-1") for key, id in ids.items() if id in contents}
    edits = [Edit(e.path, texts.get((e.path, False), e.old), texts.get((e.path, True), e.new)) for e in work.edits]
    return edits, tuple(path for path, is_new in ids if is_new and (path, is_new) not in texts)
