import asyncio
import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from splashdeck.github.gh import address
from splashdeck.github.refusals import Held
from splashdeck.github.scheduler import AT_ONCE
from tests.support.commands import problem_of
from tests.support.hub.graph import Refusal
from tests.support.hub.server import QUOTA, Answer, error

VIEWER = "{ viewer { login } }"


async def test_a_repeat_is_conditional_and_free_and_a_recent_one_is_not_sent(github, stand_in, clock, either_gh):
    await github.get("user", dict)
    clock.pass_(seconds=10)
    assert (await github.get("user", dict, max_age=11)).freshness.at == clock() - timedelta(seconds=10)
    again = await github.get("user", dict)
    assert (again.value, again.freshness.at) == ({"login": "ada"}, clock())
    assert ([call.status for call in stand_in.calls], stand_in.used["core"]) == ([200, 304], 1)
    stand_in.login = "grace"
    assert (await github.get("user", dict)).value == {"login": "grace"}


async def test_a_few_go_at_once_and_equal_ones_are_sent_once(github, stand_in):
    stand_in.routes["users/get-by-username"] = lambda call: {"login": call.given["username"]}
    together, at_work, most = threading.Barrier(AT_ONCE), set(), []

    def meet(call):
        at_work.add(call.path)
        together.wait(60)
        most.append(len(at_work))
        together.wait(60)
        at_work.remove(call.path)

    stand_in.meddle = meet
    names = [f"u{number}" for number in range(2 * AT_ONCE)] * 2
    found = await asyncio.gather(*(github.get(address("users", name), dict) for name in names))
    assert [each.value["login"] for each in found] == names
    assert (len(stand_in.calls), max(most)) == (2 * AT_ONCE, AT_ONCE)


async def test_outside_text_stays_one_part_of_an_address(github, stand_in, either_gh):
    stand_in.routes["repos/get-branch"] = lambda call: {"name": call.given["branch"]}
    name = "-x/../{owner}/:repo?a=b#c d&é"
    assert (await github.get(address("repos", "a", "b", "branches", name), dict)).value == {"name": name}


async def test_background_work_leaves_a_reserve_that_the_user_may_draw_on(github, stand_in, clock):
    background, stand_in.used["graphql"] = replace(github, urgency="background"), QUOTA * 3 // 4 - 1
    first = await background.ask(VIEWER, {}, dict)
    clock.pass_(minutes=5)
    kept = await background.ask(VIEWER, {}, dict)
    assert (kept.value, kept.freshness.at, len(stand_in.calls)) == (first.value, first.freshness.at, 1)
    assert "left for your other tools" in kept.freshness.problem.message
    assert (await github.ask(VIEWER, {}, dict)).freshness.problem is None
    clock.at = kept.freshness.retry_at
    assert (await background.ask(VIEWER, {}, dict)).freshness.problem is None


@pytest.mark.parametrize("resource", ["core", "graphql"])
async def test_a_used_up_quota_is_not_taken_for_no_access_and_nothing_is_sent_until_its_reset(
    github, stand_in, clock, resource
):
    def ask():
        return github.get("user", dict) if resource == "core" else github.ask(VIEWER, {}, dict)

    first, stand_in.used[resource] = await ask(), QUOTA
    for _ in range(2):
        clock.pass_(minutes=1)
        held = await ask()
        assert (held.value, held.freshness.at) == (first.value, first.freshness.at)
        assert held.freshness.problem.message == "GitHub's rate limit has been reached."
    assert (len(stand_in.calls), held.freshness.retry_at) == (2, first.freshness.at + timedelta(hours=1))
    clock.at = held.freshness.retry_at
    assert (await ask()).freshness.problem is None


async def test_a_secondary_limit_pauses_all_for_as_long_as_it_says_or_else_longer_each_time(github, stand_in, clock):
    pauses = []
    for headers in ({}, {}, {"Retry_After": 7}):
        stand_in.meddle = lambda call, headers=headers: error(
            403, "You have exceeded a secondary rate limit.", **headers
        )
        for asking in (github.get("user", dict), github.ask(VIEWER, {}, dict)):
            with pytest.raises(Held) as raised:
                await asking
        pauses.append((raised.value.until - clock()).total_seconds())
        clock.at = raised.value.until
    assert (pauses, len(stand_in.calls)) == ([60, 120, 7], 3)


async def test_trouble_keeps_what_was_known_but_lost_access_does_not(github, stand_in):
    for ask, trouble in (
        (lambda: github.get("user", dict), error(502, "Bad gateway")),
        (lambda: github.get("user", dict), Answer(b'{"log', headers={"Content-Length": 99})),
        (lambda: github.ask(VIEWER, {}, dict), Answer({"data": None, "errors": [{"message": "A timeout"}]})),
    ):
        stand_in.meddle = lambda call: None
        value = (await ask()).value
        stand_in.meddle = lambda call, trouble=trouble: trouble
        assert ((kept := await ask()).value, kept.freshness.problem.kind) == (value, "failed")
    link = "https://github.com/orgs/acme/sso?authorization_request=1"
    stand_in.meddle = lambda call: error(403, "Resource protected", X_GitHub_SSO=f"required; url={link}")
    problem = await problem_of(github.get("user", dict))
    assert (problem.message, link in problem.hint) == ("This organization requires single sign-on.", True)


async def test_one_part_of_a_query_fails_alone(github, stand_in, either_gh):
    stand_in.repository("acme/shop")
    stand_in.repositories["corp/vault"] = Refusal("FORBIDDEN", "Resource protected by organization SAML enforcement.")
    parts = (("a", "acme", "shop"), ("b", "corp", "vault"), ("c", "acme", "gone"))
    query = " ".join(
        f'{alias}: repository(owner: "{owner}", name: "{name}") {{ name }}' for alias, owner, name in parts
    )
    found = await github.ask(f"{{ {query} }}", {}, dict)
    assert (found.value, found.problem_at("a")) == ({"a": {"name": "shop"}, "b": None, "c": None}, None)
    assert "single sign-on" in found.problem_at("b").message
    assert "does not have this" in found.problem_at("c").message


async def test_a_download_keeps_its_escape_codes(github, stand_in, either_gh):
    stand_in.files["/blob"] = log = b"\x1b[31mred\x1b[0m\n" * 50_000
    moved = Answer(b"", 302, {"Location": "https://logs.example/blob"})
    stand_in.routes["actions/download-job-logs-for-workflow-run"] = lambda call: moved
    await github.download("repos/a/b/actions/jobs/1/logs", (got := bytearray()).extend)
    assert got == log


async def test_no_gh_no_login_and_no_network_each_say_so(github, stand_in, gh_env, tmp_path, either_gh):
    stand_in.meddle = lambda call: error(401, "Bad credentials")
    assert "gh auth login" in (await problem_of(github.get("user", dict))).hint
    (tmp_path / ".config/gh/config.yml").write_text(f'version: "1"\nhttp_unix_socket: {tmp_path}/none\n')
    assert (await problem_of(github.get("user", dict))).message == "gh could not reach github.com."
    del gh_env["GH_TOKEN"], gh_env["GH_ENTERPRISE_TOKEN"]
    assert (await problem_of(github.get("user", dict))).message == "gh is not signed in to github.com."
    gh_env["PATH"] = str(tmp_path)
    assert (await problem_of(github.get("user", dict))).message == "This needs gh, the GitHub CLI."


async def test_the_stand_in_holds_calls_to_githubs_schemas(github, stand_in):
    stand_in.routes["issues/create"] = lambda call: {"number": 1, "invented": True}
    await github.post("repos/a/b/issues", {"tittle": "x"}, dict)
    await github.get("user?colour=red", dict)
    await problem_of(github.ask("{ viewer { colour } }", {}, dict))
    await github.ask("{ viewer { repositories(first: 101) { nodes { name } } } }", {}, dict)
    nested = "{ viewer { repositories(first: 100) { nodes { issues(first: 50) { nodes { labels(first: 60) { nodes {"
    await github.ask(f"{nested} name {'}' * 8}", {}, dict)
    assert stand_in.calls[-1].cost == 51
    assert [problem.split(" on type")[0] for problem in stand_in.problems] == [
        "issues/create: body.title is required",
        "issues/create: there is no body.tittle",
        "issues/create: there is no answer.invented",
        "users/get-authenticated: there is no parameter colour",
        "Cannot query field 'colour'",
        "repositories needs `first` or `last`, from 1 to 100.",
    ]
    stand_in.problems.clear()
