"""What users do. Each operation gets the scene, its own random numbers and a word that no other has."""

import asyncio
import contextlib
import json
import subprocess
from pathlib import Path

from splashdeck.model.library import Filter
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.tasks import AskedLimits
from tests.soak.scene import is_answer
from tests.support import steps as s
from tests.support.commands import api

CHECK = "! grep -qs broken work-*.txt"
ARCHIVED = Filter(status="archived")
ENDLESS = "until stopped"
_STRAY = s.shell("setsid sleep 600 </dev/null >/dev/null 2>&1 &")


def _talk(random, word, *, ends=False):
    """A prompt, and what the agent does with it."""
    stream = s.repeat(random.randint(1, 30), s.say("word " * random.choice((1, 40, 400))), s.sleep(0.02))
    kinds = {
        "talk": [stream],
        "edit": [s.edit(f"chat-{word}.txt", word * random.choice((1, 2000)), ask=False), stream],
        "edit twice": [s.edit("chat-again.txt", word, ask=False)],
        "leave a process": [_STRAY, stream],
    }
    if not ends:
        kinds |= {
            "ask": [s.edit(f"chat-{word}.txt", word), stream],
            "crash": [stream, s.crash(1)],
            ENDLESS: [s.tool(word), s.WAIT_FOR_CANCEL],
        }
    kind = random.choice(list(kinds))
    return f"{word} {kind}", [*kinds[kind], s.say(f"Done with {word}.")]


def _job(scene, random, word, cue=None):
    text = "broken" if random.random() < 0.2 else "sound"
    steps = [s.edit(f"work-{word}.txt", f"{word} is {text}\n", ask=False), s.sleep(random.random() / 2)]
    steps += [s.edit("shared.txt", f"{word}\n", ask=False)] * (random.random() < 0.2)
    scene.world.play_for(cue or word, *steps, s.say("Done."))
    return f"{word} work"


def _terms(scene, random, word, request):
    limits, apply = AskedLimits(passes=random.choice((1, 2))), random.random() < 0.4
    return api.CreateTask(word, str(scene.world.repo), request, (CHECK,), "fake", limits, apply=apply)


async def _session(scene, random, suits=lambda session: not session.archived):
    """Mostly one that suits, and sometimes any. The newest few, so that operations meet."""
    known = {session.id: session for session in await scene.call(api.ListSessions())}
    ids = [id for id in scene.promises.sessions if id in known]
    fitting = [id for id in ids if suits(known[id])] if random.random() < 0.9 else []
    return random.choice((fitting or ids or list(scene.promises.sessions))[-6:])


async def _task(scene, random, suits):
    tasks = await scene.call(api.ListTasks())
    found = [task for task in tasks if suits(task) and not task.is_node] or tasks
    return random.choice(found[:4]) if found else None


def _is_idle(session):
    return not (session.archived or session.is_busy)


async def create(scene, random, word):
    session = await scene.call(api.CreateSession(str(scene.world.repo), worktree=random.random() < 0.75))
    scene.promises.sessions[session.id] = Path(session.folder)
    return session.id


async def _send(scene, text, command):
    try:
        return await scene.call(command)
    except DeckError as error:
        if is_answer(error):
            scene.promises.refused.add(text)
        raise


async def prompt(scene, random, word, if_busy=None):
    id = await _session(scene, random, lambda session: session.is_busy if if_busy else not session.archived)
    text, steps = _talk(random, word)
    scene.world.play_for(word, *steps)
    if_busy = if_busy or random.choice(("refuse", "interrupt"))
    scene.promises.prompts[text] = id, await _send(scene, text, api.SendPrompt(id, text, if_busy=if_busy))
    return scene.promises.prompts[text], text


async def queue(scene, random, word):
    return await prompt(scene, random, word, "queue")


async def release(scene, random, word):
    await scene.call(api.HoldQueue(id := await _session(scene, random), held=False))
    return id


async def turn(scene, random, word):
    id, (text, steps) = await _session(scene, random, _is_idle), _talk(random, word, ends=True)
    scene.world.play_for(word, *steps)
    if (ended := await scene.call(api.RunTurn(id, text, Policy("all", ask=False)))).outcome == "completed":
        scene.promises.answers[f"Done with {word}."] = id
    return id, ended.outcome


async def command(scene, random, word):
    """The real command line, which another operation may kill."""
    id, (text, steps) = await _session(scene, random, _is_idle), _talk(random, word, ends=True)
    scene.world.play_for(word, *steps)
    scene.commands.add(process := scene.world.start("exec", text, "--resume", id, "--json"))
    result = await asyncio.to_thread(scene.world.finish, process)
    scene.commands.discard(process)
    scene.expect("Traceback" not in result.err, "errors", result.err)
    if result.code == 0:
        scene.promises.answers[f"Done with {word}."] = id
    return id, result.code


async def answer(scene, random, word):
    id = await _session(scene, random, lambda session: session.state == "waiting")
    for request in (view := await scene.call(api.WatchSession(id))).pending:
        await scene.call(api.Answer(id, request.id, random.choice(("yes", "no"))))
    return id, len(view.pending)


async def cancel(scene, random, word):
    task = await _task(scene, random, lambda task: task.is_running or task.queued) if random.random() < 0.25 else None
    id = task.id if task else await _session(scene, random, lambda session: session.is_busy)
    return id, (await scene.call(api.Cancel(id))).was_running


async def rewind(scene, random, word, *, undo=False):
    id = await _session(
        scene, random, lambda session: _is_idle(session) and (session.rewinds if undo else session.opening)
    )
    if not (points := [point for point in await scene.call(api.ListPoints(id)) if point.undo == undo]):
        return None
    plan = await scene.call(api.PreviewRewind(id, entry := random.choice(points[-3:]).entry, undo))
    # The user reads the preview, and would not give up a file of their own.
    is_harmless = all(Path(change.path).name.startswith("chat-") for change in plan.files.changes)
    files = plan.files.id if is_harmless and plan.files.count == len(plan.files.changes) else None
    return id, (await scene.call(api.ApplyRewind(id, entry, undo, files or None, plan.conversation.id or None))).text


async def undo_rewind(scene, random, word):
    return await rewind(scene, random, word, undo=True)


async def fork(scene, random, word):
    id = await _session(scene, random, _is_idle)
    session = (await scene.call(api.ForkSession(id, worktree=random.random() < 0.7))).session
    scene.promises.sessions[session.id] = Path(session.folder)
    return id, session.id


async def archive(scene, random, word):
    return (await scene.call(api.ArchiveSession(await _session(scene, random, _is_idle)))).id


async def restore(scene, random, word):
    archived = [session.id for session in await scene.call(api.ListSessions(ARCHIVED))]
    return (await scene.call(api.RestoreSession(random.choice(archived[:4])))).id if archived else None


async def task(scene, random, word):
    terms = _terms(scene, random, word, _job(scene, random, word))
    try:
        made = await scene.call(terms)
    except DeckError:
        # That is what the key is for.
        made = await scene.call(terms)
    scene.promises.tasks[word] = made.id
    return made.id


async def plan(scene, random, word):
    names = [f"{word[:-1]}{letter}]" for letter in "abc"[: random.randint(2, 3)]]
    tasks = [{"id": f"t{number}", "prompt": _job(scene, random, name)} for number, name in enumerate(names)]
    tasks[-1]["depends_on"] = ["t0"]
    text = json.dumps({"title": "A plan", "tasks": tasks})
    scene.promises.plans.append((made := await scene.call(api.RunPlan(text, _terms(scene, random, word, "")))).id)
    return made.id


async def race(scene, random, word):
    """Its entrants are all sent the same words, so those have no number in front."""
    for entrant in "ab":
        _job(scene, random, f"{word[:-1]}{entrant}]", f"Race {word}")
    return (await scene.call(api.CreateRace(_terms(scene, random, word, f"Race {word}"), ("fake", "fake")))).id


async def resume(scene, random, word):
    if task := await _task(scene, random, lambda task: task.state in ("interrupted", "failed", "cancelled")):
        return (await scene.call(api.ResumePlan(task.plan) if task.plan else api.ResumeTask(task.id))).id
    return None


async def verify(scene, random, word):
    id = await _session(scene, random, lambda session: _is_idle(session) and session.worktree)
    return id, (await scene.call(api.Verify(id, (CHECK,)))).id


async def land(scene, random, word):
    """Work that waits, whatever its verdict, or else new work."""
    tasks = await scene.call(api.ListTasks())
    waiting = [one.id for one in tasks if one.state == "finished" and not (one.is_node or one.refusal or one.race)]
    id = random.choice(waiting[:4]) if waiting and random.random() < 0.6 else await task(scene, random, word)
    await scene.call(api.GetTask(id, wait=True))
    landing = (await scene.call(api.Apply(id))).landing
    scene.promises.landings[id] = landing.commit
    return id, landing.commit


async def undo_landing(scene, random, word):
    if task := await _task(scene, random, lambda task: task.landing):
        scene.promises.taken_back.add(task.id)
        return (await scene.call(api.Undo(task.id))).id
    return None


def _save(scene, path, text):
    """As an editor does, which keeps the old file if there is no room for the new."""
    partial = path.with_name(".saving")
    try:
        partial.write_text(text)
        partial.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        return None
    scene.promises.files[path] = text
    return path


async def edit(scene, random, word):
    folder = random.choice([scene.world.repo] * 4 + list(scene.promises.sessions.values())[-4:])
    names = (f"notes-{word}.txt", "mine.txt", "shared.txt") if folder == scene.world.repo else (f"notes-{word}.txt",)
    async with scene.hands:
        return _save(scene, folder / random.choice(names), f"The user wrote {word}\n")


async def commit(scene, random, word):
    repo, files = scene.world.repo, scene.promises.files

    def run():
        names = [name for name in ("mine.txt", "shared.txt") if repo / name in files]
        command = ["git", "commit", "--message", f"Mine {word}", "--", *names]
        if subprocess.run(command, cwd=repo, env=scene.world.env, capture_output=True, check=False).returncode == 0:
            scene.promises.commits.append(f"Mine {word}")
            for name in names:
                del files[repo / name]
            return names
        return None

    async with scene.hands:
        if not scene.world.disks["repository"].is_filled and _save(scene, repo / "mine.txt", f"Mine {word}\n"):
            return await asyncio.to_thread(run)
    return None


WEIGHTS = {
    create: 4,
    prompt: 12,
    queue: 9,
    release: 3,
    turn: 4,
    command: 3,
    answer: 4,
    cancel: 6,
    rewind: 5,
    undo_rewind: 3,
    fork: 3,
    archive: 4,
    restore: 4,
    task: 5,
    plan: 2,
    race: 1,
    resume: 3,
    verify: 2,
    land: 7,
    undo_landing: 3,
    edit: 7,
    commit: 3,
}
