"""What must hold once the faults are over, in whatever order things happened."""

import asyncio
import collections
import contextlib
import json
import os
import re
import sqlite3
import subprocess
import time

import msgspec
import psutil

from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message, is_unsettled
from tests.soak.faults import running
from tests.soak.scene import carries_on
from tests.soak.work import ARCHIVED, CHECK, ENDLESS
from tests.support import steps as s
from tests.support.commands import api

PATIENCE_SECONDS = 60


async def _in_the_end(scene, check, wrongs):
    """`wrongs` gives what is still amiss."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := await wrongs()) and time.monotonic() < deadline:
        await asyncio.sleep(0.3)
    for wrong in found:
        scene.expect(False, check, wrong)


async def _sessions(call):
    return list(
        {one.id: one for one in (*await call(api.ListSessions()), *await call(api.ListSessions(ARCHIVED)))}.values()
    )


async def all_comes_to_rest(scene, call):
    """By itself. The user only answers what is asked, and stops the turns that were written never to end."""

    async def at_work():
        busy = [session for session in await _sessions(call) if session.is_busy]
        for session in busy:
            view = await call(api.WatchSession(session.id))
            prompts = [entry for entry in view.page.entries if isinstance(entry, Message) and entry.role == "user"]
            with contextlib.suppress(DeckError):  # it has moved on
                for request in view.pending:
                    await call(api.Answer(session.id, request.id, "yes"))
                if prompts and prompts[-1].text.endswith(ENDLESS):
                    await call(api.Cancel(session.id))
        tasks, plans = await call(api.ListTasks()), await call(api.ListPlans())
        races = [await call(api.GetRace(race["id"])) for (race,) in scene.stored("SELECT body FROM races")]
        found = [f"session {session.id} is {session.state}" for session in busy]
        found += [f"task {task.id} is {task.state}, {task.queued}" for task in tasks if task.is_running or task.queued]
        found += [f"plan {plan.id} is {plan.state}" for plan in plans if plan.is_running]
        found += [f"race {race.id} is {race.state}" for race in races if race.is_running]
        for id, controls in scene.stored("SELECT id, controls FROM sessions"):
            if (queue := controls.get("queue", {})).get("prompts") and not queue.get("held"):
                await call(api.WatchSession(id))  # after a restart, it is held as it is opened
                found.append(f"the queue of {id} neither flows nor is held")
        return found or ["the daemon is at work"] * await call(api.IsAtWork())

    await _in_the_end(scene, "rest", at_work)


async def all_that_is_shown_is_stored(scene, call):
    """What could not be written on a full disk is written when there is room, with no further change to prompt it."""

    async def unsaved():
        sessions = await _sessions(call)
        shown = {"sessions": sessions, "tasks": await call(api.ListTasks()), "plans": await call(api.ListPlans())}
        found = []
        for table, records in shown.items():
            stored = dict(scene.stored(f"SELECT id, body FROM {table}"))
            for record in records:
                if record.id not in stored or msgspec.convert(stored[record.id], type(record)) != record:
                    shown_now, kept = msgspec.to_builtins(record), stored.get(record.id, {})
                    differing = [key for key in shown_now if json.dumps(shown_now[key]) != json.dumps(kept.get(key))]
                    found.append(f"{table} {record.id} is not stored as it is shown: {differing}")
        entries = scene.stored_entries()
        for session in sessions:
            for entry in (await call(api.WatchSession(session.id))).page.entries:
                kept = entries.get((session.id, entry.id))
                if not (kept and carries_on(msgspec.to_builtins(entry), kept)):
                    found.append(f"entry {entry.id} of {session.id} is not stored")
                if is_unsettled(entry) and not session.is_busy:
                    found.append(f"entry {entry.id} of {session.id} is still open")
        return found

    await _in_the_end(scene, "stored", unsaved)


async def nothing_acknowledged_is_lost(scene, call):
    promises = scene.promises
    queues = dict(scene.stored("SELECT id, controls FROM sessions"))
    entries, said = scene.stored_entries(), collections.defaultdict(str)
    for (session, _), entry in entries.items():
        said[session] += entry.get("text", "")
    for text, (session, entry) in promises.prompts.items():
        waiting = [prompt["text"] for prompt in queues.get(session, {}).get("queue", {}).get("prompts", ())]
        is_kept = entries.get((session, entry), {}).get("text") == text if entry else text in said[session]
        scene.expect(is_kept or (not entry and text in waiting), "prompts", f"{text} is not in {session}")
    for text, session in promises.answers.items():
        scene.expect(text in said[session], "entries", f"{text} is not in {session}")
    for key, entry in promises.entries.items():
        scene.expect(key in entries and carries_on(entry, entries[key]), "entries", f"{key} is lost")
    for id in promises.sessions:
        scene.expect(id in queues, "sessions", f"{id} is lost")
    keys = await call(api.ListKeys(""))
    for key, id in promises.tasks.items():
        scene.expect(keys.get(id) == key, "tasks", f"{id} is lost, or its key {key}")
    for id in set(promises.plans) - {plan.id for plan in await call(api.ListPlans())}:
        scene.expect(False, "tasks", f"plan {id} is lost")
    for task in await call(api.ListTasks()):
        evidence = (await call(api.Explain(task.id))).evidence
        scene.expect(type(evidence[0]).__name__ == "Agreed" if evidence else False, "tasks", f"{task.id}: no contract")
        is_backed = not task.verification or any(getattr(each, "at", 0) == task.verification.at for each in evidence)
        scene.expect(is_backed, "tasks", f"the verdict of {task.id} is not in its evidence")
        if task.problem:
            scene.judge(task.problem)
    scene.note_saved()


def no_prompt_went_twice(scene):
    texts = (block.get("text", "") for blocks in scene.world.prompts() for block in blocks)
    sent = collections.Counter(text.partition("\n")[0] for text in texts if re.match(r"\[\d+\w?\] ", text))
    for text, count in sent.items():
        scene.expect(count == 1, "once", f"{text} reached an agent {count} times")
        scene.expect(text not in scene.promises.refused, "once", f"{text} was refused, and reached an agent")


async def only_verified_trees_landed(scene, call):
    git, promises = scene.world.git, scene.promises
    evidence = [record for (record,) in scene.stored("SELECT body FROM evidence")]
    passed = {each["tree"] for each in evidence if each["type"] == "verification" and each["verdict"] == "passed"}
    history = [line.split(" ", 2) for line in git("log", "--format=%H %T %s", "main").splitlines()]
    for commit, tree, subject in history[:-2]:
        scene.expect(tree in passed or subject.startswith(("Mine ", "Revert ")), "landed", f"{commit} was not verified")
        # And without the product's word for it.
        grep = ["git", "grep", "--quiet", "broken", commit, "--", "work-*"]
        scene.expect(subprocess.call(grep, cwd=scene.world.repo) == 1, "landed", f"{commit} fails {CHECK}")
    commits, subjects = {commit for commit, *_ in history}, {subject for *_, subject in history}
    for subject in promises.commits:
        scene.expect(subject in subjects, "files", f"the user's commit {subject} is not on the branch")
    for task, commit in promises.landings.items():
        was_undone = any(each["type"] == "undo" and each["commit"] == commit for each in evidence)
        scene.expect(commit in commits or (was_undone and promises.taken_back), "landed", f"{task} is off the branch")
    for task in await call(api.ListTasks()):
        if task.landing and task.landing.branch == "main":
            scene.expect(task.landing.commit in commits, "landed", f"{task.id} is shown as landed, and is not")
    recorded = {each["commit"] for each in evidence if each["type"] == "landing"}
    for commit, _, subject in history[:-2]:
        scene.expect(commit in recorded or subject.startswith(("Mine ", "Revert ")), "landed", f"{commit}: no record")
    for line in git("--no-optional-locks", "status", "--porcelain", "-z").split("\0")[:-1]:
        is_known = scene.world.repo / line[3:] in promises.files or line[3:].startswith("chat-")
        scene.expect(is_known and line[0] in " ?", "files", f"the checkout has a change that nobody made: {line}")


async def every_session_goes_on(scene, call):
    room = asyncio.Semaphore(3)

    async def take_turn(session):
        scene.world.play_for(text := f"Once more, {session.id}", s.say("Here."))
        try:
            async with room:
                await call(api.RestoreSession(session.id))
                turn = await call(api.RunTurn(session.id, text, Policy("all", ask=False), PATIENCE_SECONDS))
            scene.expect(turn.outcome == "completed", "turns", f"{session.id}: {turn}")
            await call(api.Disconnect(session.id))
        except DeckError as error:
            scene.expect(False, "turns", f"{session.id}: {error.problem}")

    await asyncio.gather(*map(take_turn, await _sessions(call)))


async def work_still_lands(scene, call):
    """So no lock is held, whoever's it was."""
    scene.world.play_for("The last", s.edit("work-last.txt", "sound\n", ask=False), s.say("Done."))
    made = await call(api.CreateTask("last", str(scene.world.repo), "The last", (CHECK,), "fake", apply=True))
    task = await call(api.GetTask(made.id, wait=True))
    scene.expect(task.landing, "locks", f"a new task did not land: {task.problem or task.reason}")


def users_files_are_whole(scene):
    for path, text in scene.promises.files.items():
        is_there = path.is_file() and path.read_text() == text
        # A fork may have taken it along and landed it, after which later work may change it.
        scene.expect(is_there or scene.world.git("log", f"-S{text}", "main"), "files", f"{path} is not as it was saved")


async def no_process_is_left(scene, *, but=()):
    async def left():
        ours = {1, os.getpid(), *but, *(process.pid for process in running("preloaded.py") if _is_server(process))}
        processes = psutil.process_iter(["cmdline", "status"])
        return [f"{p.pid} {p.info['cmdline']}" for p in processes if p.pid not in ours and p.info["status"] != "zombie"]

    await _in_the_end(scene, "processes", left)


def _is_server(process):
    """Or one of the forks with which it waits for a command or a daemon. Those rename themselves."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.name() not in ("daemon", "splashdeck")


def storage_is_sound(scene):
    repo = scene.world.repo
    fsck = subprocess.run(
        ["git", "fsck", "--full", "--no-dangling"], cwd=repo, capture_output=True, text=True, check=False
    )
    scene.expect(fsck.returncode == 0, "fsck", fsck.stdout + fsck.stderr)
    sessions = {id for id, _ in scene.stored("SELECT id, body FROM sessions UNION SELECT id, body FROM tasks")}
    for litter in (*(repo / ".git").rglob("*.lock"), *(repo / ".git").glob("splashdeck-move-*/journal.json")):
        # A git that was killed as it made a worktree, of which no session came, stands in nobody's way.
        ids = re.findall(r"\b[0-9a-f]{10}\b", str(litter.relative_to(repo))) if litter.suffix == ".lock" else []
        scene.expect(ids and sessions.isdisjoint(ids), "locks", f"{litter} is left")
    with scene.database("rw") as db:
        try:
            scene.expect((found := db.execute("PRAGMA integrity_check").fetchall()) == [("ok",)], "sqlite", found)
            indexes = db.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'").fetchall()
            assert indexes
            for (name,) in indexes:
                db.execute(f"INSERT INTO {name} ({name}) VALUES ('integrity-check')")
        except sqlite3.DatabaseError as error:
            scene.expect(False, "sqlite", error)


def nothing_crashed(scene):
    for log in (scene.log, scene.world.data.log):
        for trace in re.findall(r"^.*\nTraceback .*\n(?: .*\n)+.*", log.read_text(errors="replace"), re.M):
            lines = trace.splitlines()
            scene.expect(False, "log", "\n".join([re.sub(r"^[\d :,-]+|Task-\d+", "", lines[0]), *lines[1:][-13:]]))
