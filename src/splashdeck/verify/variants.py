"""Reads the work for the rules, and makes the trees that they ask for."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from splashdeck.git.blobs import TreeFile, files_mentioning, files_of, store_text, texts_of
from splashdeck.git.diffs import TreeChange
from splashdeck.git.modes import LINK, NO_MODE
from splashdeck.git.snapshots import with_reverted
from splashdeck.model.checking import names
from splashdeck.model.checking.edits import Base, Edit
from splashdeck.model.checking.roles import Versions, doubtful_names
from splashdeck.model.checking.scripts import may_lead_on
from splashdeck.verify.checkout import Subject

_MOST_READ = 2000


@dataclass(frozen=True)
class Work:
    subject: Subject
    changes: Mapping[str, TreeChange]
    edits: Sequence[Edit]
    base: Base
    _files: Mapping[str, TreeFile]

    @classmethod
    async def read(cls, subject: Subject, changes: Sequence[TreeChange], commands: Sequence[str]) -> "Work":
        git = subject.git
        files = await files_of(git, subject.base)
        # Code first, so that no heap of data can keep it from being read.
        ordered = sorted(changes, key=lambda change: not names.is_code(PurePosixPath(change.path)))
        texts = await texts_of(git, (id for change in ordered for id in (change.old_id, change.id) if id.strip("0")))
        edits = [
            Edit(
                change.path,
                None if change.old_mode == NO_MODE else texts.get(change.old_id, ""),
                None if change.mode == NO_MODE else texts.get(change.id, ""),
                change.mode == LINK,
            )
            for change in changes
        ]
        links = [path for path, file in files.items() if file.mode == LINK]
        said = "\n".join(commands)
        leading = [path for path in files if may_lead_on(path) or posixpath.basename(path) in said]
        users = await files_mentioning(git, subject.base, {word for edit in edits for word in doubtful_names(edit)})
        wanted = [path for some in (leading, links, users) for path in some[:_MOST_READ] if path in files]
        texts = await texts_of(git, (files[path].id for path in wanted))
        read = {path: texts[files[path].id] for path in wanted if files[path].id in texts}
        targets = {p: posixpath.normpath(posixpath.join(posixpath.dirname(p), read[p])) for p in links if p in read}
        return cls(subject, {c.path: c for c in changes}, edits, Base(frozenset(files), read, targets), files)

    async def tree_with(self, versions: Versions) -> str:
        if not versions:
            return self.subject.tree
        git, changes = self.subject.git, []
        for path, text in versions.items():
            change = self.changes[path]
            mode = change.old_mode if change.mode in (NO_MODE, LINK) else change.mode
            changes.append(
                change if text is None else replace(change, old_mode=mode, old_id=await store_text(git, text))
            )
        # Removals first: a file of the work may lie where the base has a folder.
        return await with_reverted(git, self.subject.tree, sorted(changes, key=lambda c: c.old_mode != NO_MODE))

    async def base_tests(self, paths: Collection[str]) -> list[str]:
        """The texts of those files or, with none, of the base's test files."""
        known = [path for path in paths if path in self._files]
        chosen = known or [path for path in self._files if names.is_named_as_test(PurePosixPath(path))]
        return await self.base_texts(chosen)

    async def base_texts(self, paths: Sequence[str]) -> list[str]:
        texts = await texts_of(self.subject.git, (self._files[path].id for path in paths[:_MOST_READ]))
        return list(texts.values())
