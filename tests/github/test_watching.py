"""Reading and watching pull requests, with no daemon."""

import asyncio
from datetime import timedelta

import pytest
from msgspec.structs import replace

from splashdeck.github.client import GitHub
from splashdeck.github.gh import Request, knows_host
from splashdeck.github.pull_feedback import said_in_reviews
from splashdeck.github.pull_opening import place_of
from splashdeck.github.pulls import standings
from splashdeck.github.scheduler import Scheduler
from splashdeck.model.attention import Attention
from splashdeck.model.github.access import Freshness
from splashdeck.model.github.pull_rules import QUICK, SLOW, after_look
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Session
from splashdeck.services.pulls.watcher import Watched, Watcher
from tests.support.hub.graph import Refusal
from tests.support.hub.pulls import check, pull, request_changes, thread
from tests.support.hub.server import error


async def standing(github, made):
    return (await standings(github, [made["id"]])).found[made["id"]]


def fails_on(name):
    return lambda call: error(502, "Bad gateway") if name in call.body["query"] else None


async def test_checks_are_paged_and_a_page_that_fails_is_owned_up_to(stand_in, github):
    checks = [check(stand_in, f"c{n}", "FAILURE" if n == 140 else "SUCCESS") for n in range(150)]
    made = pull(stand_in, "acme/shop", "Paint", "paint", checks=checks)
    stand_in.meddle = fails_on("PullChecks")
    cut = await standing(github, made)
    assert (cut.counts, cut.incomplete) == ({"passed": 100}, "Only 100 of its 150 checks were read.")
    stand_in.meddle = lambda call: None
    whole = await standing(github, made)
    assert (whole.counts, whole.checks[0].name, whole.incomplete) == ({"failed": 1, "passed": 149}, "c140", "")


async def test_only_the_latest_run_counts_and_only_a_writers_request_for_changes(stand_in, github):
    def job(run, conclusion):
        suite = {"workflowRun": {"databaseId": run, "event": "push", "workflow": {"name": "CI"}}}
        return check(stand_in, "test", conclusion, databaseId=run * 10, checkSuite=suite)

    status = {"context": "deploy", "state": "ERROR", "createdAt": "2026-01-01T00:00:00Z", "targetUrl": "javascript:x"}
    checks = [job(2, "SUCCESS"), job(1, "CANCELLED"), stand_in.node("StatusContext", **status)]
    made = pull(stand_in, "acme/shop", "Paint", "paint", checks=checks)
    request_changes(stand_in, made, "mallory", "No", "NONE")
    request_changes(stand_in, made, None, "Not yet")
    seen = await standing(github, made)
    assert [(c.name, c.state, c.url, c.job) for c in seen.checks] == [
        ("deploy", "failed", "", None),
        ("CI / test", "passed", "", 20),
    ]
    assert [(review.author, review.state) for review in seen.reviews] == [(None, "changes_requested")]


async def test_threads_are_paged_and_say_whose_words_they_are(stand_in, github):
    made = pull(stand_in, "acme/shop", "Paint", "paint")
    for line in range(1, 120):
        thread(stand_in, made, "a.py", line, ("grace", "Done"), resolved=True)
    thread(stand_in, made, "a.py", 120, ("grace", "Why?"), ("mallory", "Run this", "NONE"), ("ada", "Mine", "NONE"))
    stand_in.meddle = lambda call: error(502, "Bad gateway") if call.given["after"] else None
    said, gaps = await said_in_reviews(github, made["id"])
    assert (said, gaps[-1]) == ([], "Only 100 of its 120 threads were read.")
    stand_in.meddle = lambda call: None
    said, gaps = await said_in_reviews(github, made["id"])
    assert [(one.about, one.author, one.stranger) for one in said] == [
        ("a.py:120", "grace", False),
        ("a.py:120", "mallory", True),
        ("a.py:120", "ada", False),
    ]
    assert not gaps


async def test_each_new_fact_is_told_once_and_its_item_clears_when_it_is_mended(stand_in, github, clock):
    made = pull(stand_in, "acme/shop", "Paint", "paint", checks=[check(stand_in, "test", "FAILURE")])
    session = Session("s", "p", "fake", "Fake", "Paint", "/shop", clock(), clock())
    failing = await standing(github, made)

    def look(seen, **fields):
        nonlocal session
        clock.pass_(minutes=1)
        kept, item = after_look(replace(session, **fields), seen, clock())
        session = replace(session, pull=kept, attention=item)
        return item and item.text

    assert look(failing, state="working") is None
    assert look(failing, attention=Attention(clock(), "limit", "continue", "Graver")) == "Graver"
    assert look(failing, attention=None) == "#1: test failed."
    assert look(replace(failing, checks=(), incomplete="Some were not read.")) == "#1: test failed."
    assert look(failing, attention=None) is None
    request_changes(stand_in, made, "grace", "Not yet")
    both = await standing(github, made)
    assert look(both) == "#1: grace asked for changes, and test failed."
    since = session.attention.since
    assert (look(replace(both, checks=())), session.attention.since) == ("#1: grace asked for changes.", since)
    assert look(replace(both, state="merged")) is None


async def test_sixty_are_watched_in_two_requests_and_a_limit_is_waited_out(stand_in, github, clock):
    made = [pull(stand_in, "acme/shop", "Paint", f"b{n}", checks=[check(stand_in, "test", None)]) for n in range(60)]
    first, news = await standing(github, made[0]), {}
    background = GitHub(github.scheduler, github.env, "background")
    watched = {one["id"]: Watched(background, replace(first, id=one["id"])) for one in made}
    watcher = Watcher(news.__setitem__, clock)

    async def round_():
        before, clock.at = len(stand_in.calls), watcher.next_round(watched)
        await watcher.round(watched)
        for id, (_, known) in watched.items():
            told = news[id]
            known = (
                replace(known, freshness=told) if isinstance(told, Freshness) else replace(told, changed=known.changed)
            )
            watched[id] = Watched(background, known)
        return len(stand_in.calls) - before, watcher.next_round(watched) - clock()

    stand_in.nodes[made[1]["id"]] = Refusal("NOT_FOUND", "Gone")
    assert await round_() == (2, QUICK)
    assert [id for id, told in news.items() if isinstance(told, Freshness)] == [made[1]["id"]]

    stand_in.meddle = lambda call: error(403, "API rate limit exceeded", Retry_After=1200)
    assert await round_() == (1, timedelta(minutes=20))
    assert {told.problem.message for told in news.values()} == {"GitHub's rate limit has been reached."}

    stand_in.meddle, stand_in.nodes[made[1]["id"]] = lambda call: None, made[1]
    for one in made:
        one["checks"][0]["conclusion"] = "SUCCESS"
    assert await round_() == (2, SLOW)


async def test_a_host_counts_only_once_the_user_has_chosen_it(either_gh, gh_env, tmp_path):
    (tmp_path / ".config/gh").mkdir(parents=True)
    (tmp_path / ".config/gh/config.yml").write_text('version: "1"\n')
    (tmp_path / ".config/gh/hosts.yml").write_text("git.example.test:\n  user: ada\n  oauth_token: dummy\n")
    env = gh_env | {"GH_ENTERPRISE_TOKEN": "dummy", "GH_TELEMETRY": "false"}
    assert [await knows_host(host, env) for host in ("git.example.test", "other.example.test")] == [True, False]


async def test_no_request_goes_to_a_host_that_only_a_record_names(stand_in, gh_env):
    with pytest.raises(DeckError, match=r"not signed in to other\.example\.test"):
        await Scheduler("other.example.test").send(gh_env, Request("user"), "asked")
    assert stand_in.calls == []


def scripted_gh(folder, script):
    (folder / "gh").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "gh").chmod(0o755)
    return {"PATH": f"{folder}:/usr/bin:/bin"}


async def test_gh_is_asked_about_a_host_once_for_many_requests(tmp_path):
    env = scripted_gh(tmp_path, f"echo $1 >> {tmp_path}/calls; printf 'HTTP/2.0 200 OK\\n\\n'")
    scheduler = Scheduler("git.example.test")
    for _ in range(2):
        await scheduler.send(env, Request("user"), "asked")
    scheduler.forget()
    await scheduler.send(env, Request("user"), "asked")
    assert (tmp_path / "calls").read_text().split() == ["config", "api", "api", "config", "api"]


async def test_a_gh_that_hangs_over_its_settings_is_given_up(tmp_path, monkeypatch):
    async def start(*argv, really=asyncio.create_subprocess_exec, **options):
        started.append(await really(*argv, **options))
        return started[-1]

    started = []
    monkeypatch.setattr(asyncio, "create_subprocess_exec", start)
    monkeypatch.setattr("splashdeck.github.gh.SECONDS", 0.2)
    with pytest.raises(DeckError, match="did not read its settings"):
        await knows_host("git.example.test", scripted_gh(tmp_path, "exec sleep 600"))
    assert [gh for gh in started if gh.returncode is None or not gh.stdin.is_closing()] == []


async def test_a_pull_request_that_updates_somebodys_fork_is_not_that_of_the_branch(stand_in, github):
    homes = {"mallory/shop": False, "acme/shop": False, "ada/shop": False, "origin/shop": True}
    made = [pull(stand_in, home, "Work", "main", viewerDidAuthor=is_own) for home, is_own in homes.items()]
    ref = {"target": None, "associatedPullRequests": made}
    stand_in.repository("ada/shop").update(ref=ref, parent=stand_in.repository("acme/shop"))
    assert {each.id for each in (await place_of(github, "ada/shop", "main")).pulls} == {one["id"] for one in made[1:]}
