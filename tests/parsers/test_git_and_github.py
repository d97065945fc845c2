import asyncio
import contextlib
import os
import tempfile
from pathlib import Path

from splashdeck.engines.acp.v2.patches import read_diff
from splashdeck.git.command import Git
from splashdeck.git.diffs import file_counts, file_diffs, shown_path
from splashdeck.github import client, gh, refusals
from splashdeck.github.job_logs import log_from
from splashdeck.model.github.log_excerpts import LogKeeper, failing_part
from splashdeck.model.github.remotes import hosted
from splashdeck.model.problems import DeckError
from splashdeck.system.display import plain
from splashdeck.system.redaction import Redactor
from tests.github.test_job_logs import JOB
from tests.support.properties import ODD_TEXTS, bent_json, cut, damaged, holds, text

LIKE_A_PATCH = ("a\n", "b\n", "diff --git a/a b/a\n", "@@ -1 +1 @@\n", "++ b/a\n", "-- a\n", "Binary files a\n")
SHORT = ODD_TEXTS[:-1]


@holds(15)
def test_the_diff_of_any_two_trees_is_what_real_git_counts(dice):
    def name():
        return text(dice, "a", " b/", ":", most=3, odd=SHORT).encode().translate(None, b"/\0") + dice.choice(
            (b"x", b"\xff")
        )

    names = sorted({name() for _ in range(6)})
    contents = [text(dice, *LIKE_A_PATCH, odd=SHORT).encode() for _ in range(4)]
    trees = [
        {name: (dice.choice((b"100644", b"120000")), dice.choice(contents)) for name in dice.choices(names, k=5)}
        for _ in "ab"
    ]

    async def compare(git):
        stream = b""
        for branch, tree in zip((b"old", b"new"), trees, strict=True):
            stream += b"commit refs/heads/%s\ncommitter a <a> 0 +0000\ndata 0\n" % branch
            for path, (mode, data) in tree.items():
                quoted = b"".join(b"\\%03o" % byte for byte in path)
                stream += b'M %s inline "%s"\ndata %d\n%s\n' % (mode, quoted, len(data), data)
        await git.raw("init", "-q", "--bare", "--template=")
        await git.raw("fast-import", "--quiet", stdin=stream)
        patch = await git.raw("diff-tree", "-p", "--find-renames", "old", "new")
        return await file_diffs(git, "old", "new"), await file_counts(git, "old", "new"), patch

    with tempfile.TemporaryDirectory() as folder:
        diffs, counts, patch = asyncio.run(compare(Git(Path(folder), {"PATH": os.environ["PATH"], "HOME": folder})))
    changed = {shown_path(name) for name in names if trees[0].get(name) != trees[1].get(name)}
    assert {path for diff in diffs for path in (diff.path, diff.old_path) if path} == changed
    for diff, count in zip(diffs, counts, strict=True):
        assert diff.path == count.path
        if diff.old_mode == diff.mode or None in (diff.old_mode, diff.mode):  # or it is shown as replaced whole
            assert (diff.added, diff.removed) == (count.added, count.removed)
            assert diff.binary == count.binary or diff.status == "renamed"
    listed = [{"operation": "modify", "path": diff.path} for diff in diffs]
    read = read_diff({"changes": listed, "patch": {"format": "git_patch", "text": patch.decode(errors="replace")}})
    assert [(file.path, file.patch) for file in read.files] == [(diff.path, diff.patch) for diff in diffs]


@holds(400)
def test_any_answer_of_gh_is_read_or_refused(dice):
    status = dice.choice((200, 200, 401, 403, 404, 429, 502))
    head = f"HTTP/2.0 {status} OK\r\nRetry-After: 5\r\nX-Github-Sso: required; url=https://a/b\r\n\r\n"
    body = bent_json(dice, {"message": "a", "errors": [{"type": "RATE_LIMITED", "message": "b"}], "data": {"a": 1}})
    output = damaged(dice, head, "a" * 70_000).encode() + body.encode().replace(b"\\u00e9", b"\xe9")

    async def read():
        stream = asyncio.StreamReader()
        stream.feed_data(output)
        stream.feed_eof()
        async with asyncio.timeout(None) as silence:
            return await gh._read(stream, None, silence)

    with contextlib.suppress(DeckError):
        if reply := asyncio.run(read()):
            assert output.endswith(reply.body)
            refusals.is_rate_limit(reply, is_graph=True)
            refusals.require_answer("a", reply, is_graph=dice.random() < 0.5)
            client._decoded(reply, dict)


@holds(150)
def test_a_job_log_is_plain_and_the_same_however_it_is_cut(dice):
    marks = ("##[group]Run a", "##[group]", "##[endgroup]", "##[error]", "[command]", "FAIL", "\x1b]8;;a\x07")
    data = text(dice, *(f"\n2026-03-04T00:00:00.1Z {mark}" for mark in marks), "a" * 9000, most=20).encode()

    def read(chunks):
        keeper = LogKeeper(32 * 1024)
        for chunk in chunks:
            keeper.feed(chunk)
        return log_from(keeper, JOB, Redactor())

    log = read([data])
    assert read(cut(dice, data)) == log
    assert log.total == len(data.removesuffix(b"\n").split(b"\n")) * bool(data)
    assert all(line.text == plain(line.text) for line in log.lines)
    failing_part(log, JOB)


@holds(300)
def test_a_remotes_password_is_never_part_of_its_name(dice):
    password = text(dice, "@", ":", "a.b", odd=SHORT).replace("/", "")
    assert hosted("origin", f"https://me:{password}@github.com/a/b.git")[1:3] == ("github.com", "a/b")
