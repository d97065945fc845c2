"""The triage commands, through the real `gh`."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from splashdeck.api.commands import github as api
from splashdeck.api.commands.projects import AddProject
from splashdeck.api.commands.sessions import CreateSession
from splashdeck.model.github.repositories import ProjectLink
from splashdeck.model.github.rows import FeedCursor, RowMark
from splashdeck.model.github.views import InboxView, RepositoryScope, SavedView, SearchFields
from tests.support.commands import problem_of
from tests.support.hub.graph import Refusal
from tests.support.hub.server import QUOTA, Answer, error
from tests.support.hub.triage import about, ago, user
from tests.support.inbox import cursors, handlers, load_the_rest

SHOP = "ada/shop"
SAML = "Resource protected by organization SAML enforcement."
ODD = '"} $(touch x) <img src=x onerror=alert(1)> {owner} @file \\'


@pytest.fixture
async def call(world, hub, clock, monkeypatch):
    monkeypatch.setattr("os.environ", world.env)
    hub.clock = clock
    async with handlers(world, clock) as call:
        yield call


def titles(found):
    return sorted(row.title for row in found.rows)


def asks(call, name):
    return call.operation == "graphql" and call.body["query"].startswith(f"query {name}")


async def test_200_repositories_take_25_requests_at_most_and_the_first_has_rows(hub, call):
    for number in range(200):
        hub.repository(
            name := f"org{number % 3}/r{number}", organization=number % 3 > 0, pushedAt=ago(days=200 - number)
        )
        hub.issue(name, f"Issue of {number}")
    opening = await call(api.OpenInbox())
    assert len(hub.calls) == 1
    assert [row.title for page in opening.feeds for row in page.rows] == [f"Issue of {n}" for n in (199, 198, 197)]
    pages, _ = await load_the_rest(call, opening)
    assert len({row.key for page in pages for row in page.rows}) == 200
    assert len(hub.calls) <= 25
    assert hub.writes == []


async def test_a_list_whose_second_page_fails_is_marked_incomplete_and_goes_on_from_there(hub, call):
    for number in range(120):
        hub.repository(f"ada/r{number}")
    first = (await call(api.OpenInbox(rows=False))).catalogue
    assert (len(first.repositories), first.total, bool(first.after), first.hidden) == (100, 120, True, None)
    hub.meddle = lambda _: error(502, "Bad gateway")
    assert "having trouble" in (await problem_of(call(api.ListRepositories(first.after)))).message
    hub.meddle = lambda _: None
    second = await call(api.ListRepositories(first.after))
    assert len({each.name for each in first.repositories + second.repositories}) == 120
    assert second.after is None


async def test_what_single_sign_on_hides_is_said_and_the_rest_is_listed(hub, call):
    hub.repository(SHOP)
    hub.repository("corp/secret", isPrivate=Refusal("FORBIDDEN", SAML))
    page = await call(api.ListRepositories())
    assert [each.name for each in page.repositories] == [SHOP]
    assert page.hidden.message == "Organizations that require single sign-on are left out."
    silent = {"viewer": {"login": "ada"}, "catalogue": {"repositories": {"nodes": []}}}
    hub.meddle = lambda _: Answer({"data": silent}, headers={"X-GitHub-SSO": "partial-results; organizations=7"})
    assert (await call(api.ListRepositories(fresh=True))).hidden == page.hidden


async def test_without_gh_or_a_login_the_way_out_is_named(world, hub, call):
    token = world.env.pop("GH_TOKEN")
    del world.env["GH_ENTERPRISE_TOKEN"]
    status = await call(api.GetGitHubStatus())
    assert (status.login, status.problem.hint) == (None, "Run: gh auth login --hostname github.com")
    assert await problem_of(call(api.OpenInbox())) == status.problem
    world.env |= {"GH_TOKEN": token, "PATH": str(world.bin)}
    assert (await call(api.GetGitHubStatus())).problem.message == "This needs gh, the GitHub CLI."
    assert hub.calls == []


async def test_each_feed_is_paged_and_fails_by_itself(hub, call):
    for number in range(31):
        hub.issue(SHOP, f"Issue {number}", updatedAt=ago(hours=number + 2))
    hub.issue(SHOP, ODD, author=None, url="javascript:alert(1)", **about(labels=map(str, range(12))))
    hub.close(hub.pull(SHOP, "Merged", "done"), merged=True)
    hub.pull(SHOP, "Draft", ODD, isDraft=True, headRepository=None, checks=[hub.check("tests", None)])
    hub.repositories["corp/secret"] = Refusal("FORBIDDEN", SAML)
    hub.pull("ada/half", "Whole", "one")
    hub.pull("ada/half", "Broken", "two", updatedAt=ago(days=1), isDraft=Refusal("INTERNAL", "Oops"))

    others = cursors(["corp/secret", "ada/gone", ODD, "ada/half"], "pulls")
    issues, pulls, *rest = await call(api.LoadFeeds(cursors([SHOP]) + others))
    odd, draft = issues.rows[0], pulls.rows[0]
    assert (len(hub.calls), len(issues.rows), issues.total, pulls.total, pulls.after) == (1, 30, 32, 1, None)
    assert (odd.title, odd.author, odd.url, len(odd.labels), odd.more_labels) == (ODD, None, "", 10, 2)
    assert (draft.state, draft.branch, draft.checks, draft.head_repository) == ("draft", ODD, "pending", None)
    assert [(titles(page), page.problem.message) for page in rest] == [
        ([], "This organization requires single sign-on."),
        ([], "GitHub does not have this, or your login cannot see it."),
        ([], f"{ODD!r} is not the name of a repository."),
        (["Whole"], "GitHub could not answer this."),
    ]
    (more,) = await call(api.LoadFeeds((FeedCursor(SHOP, "issues", issues.after),)))
    assert (titles(more), more.after) == (["Issue 29", "Issue 30"], None)
    assert [titles(page) for page in await call(api.LoadFeeds(cursors([SHOP]), "closed"))] == [[], ["Merged"]]


async def test_branches_and_activity_are_batched_too(hub, call):
    for number in range(11):
        hub.commit(SHOP, f"Commit {number}", committedDate=ago(days=20 - number))
    hub.commit(SHOP, "Try", branch="fix/#1%", author={"name": "No Account", "user": None})
    hub.release(SHOP, "v1")
    hub.release(SHOP, "v2", publishedAt=None)
    hub.remark(hub.issue(SHOP, "Bug"), "Same here", by=None, createdAt=ago(minutes=9))
    hub.remark(
        pull := hub.pull(SHOP, "Fix", "fix", createdAt=ago(hours=5)), "", review="APPROVED", createdAt=ago(minutes=5)
    )
    hub.close(pull, "ada", merged=True)
    hub.repository("ada/empty", defaultBranchRef=None)

    branches, events, *empty = await call(api.LoadFeeds(cursors([SHOP, "ada/empty"], "branches", "activity")))
    assert (len(hub.calls), [(page.rows, page.problem) for page in empty]) == (1, [((), None)] * 2)
    assert [(row.title, row.note, row.author) for row in branches.rows] == [
        ("main", "Commit 10", "grace"),
        ("fix/#1%", "Try", "No Account"),
    ]
    assert branches.rows[1].url == "https://github.com/ada/shop/tree/fix/%231%25"
    assert [(row.author, row.note, row.title) for row in events.rows[:7]] == [
        ("ada", "merged", "Fix"),
        ("grace", "approved", "Fix"),
        (None, "commented on", "Bug"),
        ("grace", "released", "v1"),
        ("grace", "opened", "Fix"),
        ("grace", "opened", "Bug"),
        ("grace", "committed", "Commit 10"),
    ]
    (older,) = await call(api.LoadFeeds((FeedCursor(SHOP, "activity", events.after),)))
    assert (titles(older), older.after) == (["Commit 0"], None)


async def test_a_batch_that_takes_too_long_is_divided_but_an_outage_is_not(hub, call, clock):
    names = ["ada/a", "ada/huge", "ada/b", "ada/hopeless"]
    for name in names:
        hub.issue(name, name)

    def time_out(asked):
        is_slow = "huge" in asked.given.values() and "first: 30" in asked.body["query"]
        return error(502, "Timeout") if is_slow or "hopeless" in asked.given.values() else None

    hub.meddle = time_out
    pages = await call(api.LoadFeeds(cursors(names, "issues")))
    assert [titles(page) for page in pages] == [["ada/a"], ["ada/huge"], ["ada/b"], []]
    assert [bool(page.problem) for page in pages] == [False, False, False, True]

    clock.pass_(minutes=2)
    hub.calls.clear()
    hub.meddle = lambda _: error(502, "Down")
    assert all(page.problem for page in await call(api.LoadFeeds(cursors(names))))
    assert len(hub.calls) == 2


async def test_at_a_rate_limit_the_last_rows_are_shown_with_their_age_until_the_reset(hub, call, clock):
    hub.issue(SHOP, "Bug")
    then, load = clock(), api.LoadFeeds(cursors([SHOP], "issues"), fresh=True)
    await call(api.OpenInbox())
    await call(load)
    hub.used["graphql"] = QUOTA
    clock.pass_(minutes=10)
    hub.calls.clear()
    for _ in range(3):
        (page,) = await call(load)
        assert (titles(page), page.freshness.at, page.freshness.retry_at) == (["Bug"], then, then + timedelta(hours=1))
    opening, status = await call(api.OpenInbox()), await call(api.GetGitHubStatus())
    assert (titles(opening.feeds[0]), opening.catalogue.freshness) == (["Bug"], page.freshness)
    assert (status.login, status.problem.message) == ("ada", "GitHub's rate limit has been reached.")
    await call(api.SetInboxView("ada", InboxView(state="all")))
    assert (await call(api.OpenInbox())).catalogue == opening.catalogue
    assert len(hub.calls) == 1
    clock.pass_(hours=1)
    assert (await call(load))[0].freshness.problem is None


async def test_needs_me_finds_what_no_first_page_has(hub, call):
    for number in range(31):
        hub.issue(SHOP, f"Mine {number:02}", updatedAt=ago(days=number + 1), **about(assignees=["ada"]))
    mine, failing = {"author": user("ada")}, {"checks": [hub.check("tests", "FAILURE")]}
    hub.pull("else/where", "Review", "a", **about(reviewers=["ada"], assignees=["ada"]))
    hub.pull(SHOP, "Crowded", "a", **about(reviewers=[*map(str, range(15)), "ada"]))
    hub.pull(SHOP, "Team", "b", **about(reviewers=["corp/all"]), **failing)
    hub.pull(SHOP, "Red", "c", reviewDecision="CHANGES_REQUESTED", **mine, **failing)
    hub.pull(SHOP, "Green", "d", **mine)
    hub.close(hub.pull(SHOP, "Closed", "e", **mine, **failing))

    found = await call(api.ListNeedsMe())
    assert {row.title: row.needs for row in found.rows if row.kind == "pull"} == {
        "Review": ("review_requested", "assigned"),
        "Crowded": ("review_requested",),
        "Red": ("checks_failed", "changes_requested"),
    }
    assert (len(found.rows), len(hub.calls)) == (33, 1)

    hub.meddle = lambda asked: error(502, "Timeout") if "afterown" in asked.given else None
    part = await call(api.ListNeedsMe('{"reviews":"","own":""}'))
    assert (titles(part), "having trouble" in part.problem.message) == (["Crowded", "Review"], True)
    hub.meddle = lambda _: None
    assert titles(await call(api.ListNeedsMe(part.after))) == ["Red"]
    last = await call(api.ListNeedsMe(found.after))
    assert (titles(last), last.after) == (["Mine 30"], None)


async def test_an_item_has_its_latest_30_remarks_and_then_the_earlier_ones(hub, call):
    pull = hub.pull(SHOP, "Fix", "fix", body=ODD)
    for number in range(31):
        hub.remark(pull, f"Comment {number}", by=None, createdAt=ago(hours=40 - number))
    hub.remark(pull, "No", review="CHANGES_REQUESTED", comments=[{}, {}], createdAt=ago(hours=1))
    hub.remark(pull, "Not sent yet", review="PENDING")
    hub.remark(hub.issue(SHOP, "Bug"), "Same")

    detail = await call(api.GetItem(SHOP, 1))
    shown = ODD.replace("<img src=x onerror=alert(1)>", "(image)")
    assert (detail.body, detail.base_branch, detail.discussion[0].author) == (shown, "main", None)
    assert [(each.body, each.review, each.inline) for each in detail.discussion[-2:]] == [
        ("Comment 30", None, 0),
        ("No", "changes_requested", 2),
    ]
    earlier = await call(api.GetItem(SHOP, 1, detail.before))
    assert ([each.body for each in earlier.discussion], earlier.before) == ([f"Comment {n}" for n in range(3)], None)
    assert [each.body for each in (await call(api.GetItem(SHOP, 2))).discussion] == ["Same"]
    assert "does not have this" in (await problem_of(call(api.GetItem(SHOP, 3)))).message


async def test_search_takes_words_literally_and_names_the_cap(hub, call):
    hub.issue(SHOP, "Typing is:pr OR repo:x/y fails", **about(labels=["good first issue"], assignees=["ada"]))
    hub.issue(SHOP, "Typing fails")
    hub.issue("x/y", "Typing is:pr OR repo:x/y fails")
    for _ in range(1001):
        hub.issue("ada/busy", "Again")
    names = (SHOP, "ada/busy", *(f"ada/r{number}" for number in range(5)))
    fields = SearchFields("is:pr OR repo:x/y", "@grace", "@me", "good first issue")
    groups = await call(api.PlanSearch(fields, names, ("issue",)))
    assert [len(group.repositories) for group in groups] == [6, 1]
    found = await call(api.SearchItems(fields, groups[0]))
    assert ([(row.repository, row.number) for row in found.rows], found.total, found.problem) == ([(SHOP, 1)], 1, None)
    many = await call(api.SearchItems(SearchFields("again"), groups[0], "all"))
    assert (len(many.rows), many.total, bool(many.after)) == (30, 1001, True)
    assert many.problem.message == "1,001 items match, and GitHub gives only the first 1,000 of a search."


async def test_marks_and_views_outlast_the_daemon_and_belong_to_one_login(world, hub, clock, monkeypatch):
    monkeypatch.setattr("os.environ", world.env)
    bug = hub.issue(SHOP, "Bug", body="Not for the disk")
    hub.issue("ada/other", "Other", updatedAt=ago(hours=-1))
    view = InboxView(RepositoryScope((SHOP,)), "issues", search=SearchFields(ODD))

    async def marks(call):
        opening = await call(api.OpenInbox())
        return opening, {row.title: row.mark for page in opening.feeds for row in page.rows}

    async with handlers(world, clock) as call:
        opening, shown = await marks(call)
        assert shown == {"Bug": RowMark(), "Other": RowMark(unread=True)}
        seen = {bug["id"]: datetime.fromisoformat(bug["updatedAt"])}
        await call(api.MarkRows("ada", seen, "unread"))
        snoozed = (await call(api.MarkRows("ada", seen, "snooze_tomorrow", "Asia/Kolkata")))[bug["id"]]
        assert f"{snoozed.until.astimezone(UTC):%H:%M}" == "03:30"
        await call(api.SetInboxView("ada", view))
        await call(api.SaveInboxView("ada", "Gone", view))
        await call(api.SaveInboxView("ada", " Shop ", view))
        await call(api.SaveInboxView("ada", "Gone", None))
        assert "needs a name" in (await problem_of(call(api.SaveInboxView("ada", " ", view)))).message

    async with handlers(world, clock) as call:
        opening, shown = await marks(call)
        assert (opening.view, opening.saved) == (view, (SavedView("Shop", view),))
        assert shown == {"Bug": RowMark(unread=True, snoozed=True, until=snoozed.until)}
        hub.login = "grace"
        opening, shown = await marks(call)
        assert (opening.login, opening.view, opening.saved, shown) == ("grace", InboxView(), (), {"Bug": RowMark()})
    assert b"Not for the disk" not in world.data.database.read_bytes()


async def test_remotes_forks_and_the_user_link_projects_and_a_branch_names_its_session(world, hub, call):
    hub.repository("Corp/Shop")
    hub.repository(SHOP, parent={"nameWithOwner": "Corp/Shop"})
    world.git("config", "url.git@github.com:.insteadOf", "gh:")
    world.git("config", "url./srv/mirror/.insteadOf", "https://github.com/mirrored/")
    world.git("remote", "add", "origin", "gh:Ada/Shop.git")
    world.git("remote", "set-url", "--push", "origin", "https://me:secret@github.com/ada/pushed")
    world.git("remote", "add", "my.mirror", "https://github.com/mirrored/shop")
    world.git("remote", "add", "lab", "git@gitlab.example:ada/lab.git")
    session = await call(CreateSession(str(world.repo), worktree=True))
    shop, notes = session.project, (await call(AddProject(str(world.fake)))).id
    fork = {"headRepository": hub.repository(SHOP)}
    hub.pull("Corp/Shop", "Ours", session.worktree.branch, **fork)
    hub.pull("Corp/Shop", "A stranger's", session.worktree.branch, headRepository={"nameWithOwner": "eve/shop"})

    opening = await call(api.OpenInbox())
    assert set(opening.links) == {
        ProjectLink(SHOP, shop, "remote", "origin"),
        ProjectLink("ada/pushed", shop, "remote", "origin"),
        ProjectLink("mirrored/shop", shop, "remote", "my.mirror"),
        ProjectLink("corp/shop", shop, "parent", "origin"),
    }
    rows = {row.title: row.sessions for page in opening.feeds for row in page.rows}
    assert rows == {"Ours": (session.id,), "A stranger's": ()}
    assert await call(api.LinkProject("ada", "Ada/Notes", notes)) == (
        *opening.links,
        ProjectLink("ada/notes", notes, "hand"),
    )
    assert await call(api.ListLinks("grace")) == opening.links
    assert await call(api.LinkProject("ada", "ada/notes", notes, linked=False)) == opening.links
    assert "its remote origin" in (await problem_of(call(api.LinkProject("ada", SHOP, shop, linked=False)))).message


async def test_a_double_click_makes_one_issue(hub, call):
    issues = hub.repository(SHOP)["all_issues"]
    create = api.CreateIssue("ada", SHOP, ODD, f"{ODD}\n")
    both = await asyncio.gather(call(create), call(create))
    assert sorted((each.url, each.existed) for each in both) == [
        ("https://github.com/ada/shop/issues/1", existed) for existed in (False, True)
    ]
    assert [(issue["title"], issue["body"]) for issue in issues] == [(ODD, f"{ODD}\n")]
    assert (await call(api.CreateIssue("ada", SHOP, ODD, ODD, again=True))).number == 2
    for wrong, words in (
        (api.CreateIssue("ada", SHOP, " \n"), "needs a title"),
        (api.CreateIssue("ada", SHOP, "Long", "x" * 65_537), "65,537 characters"),
        (api.CreateIssue("ada", "ada/..", "Up"), "not the name of a repository"),
        (api.CreateIssue("grace", SHOP, "Who"), "now signed in as ada"),
    ):
        assert words in (await problem_of(call(wrong))).message
    assert len(hub.writes) == 2


async def test_after_a_lost_answer_the_issue_is_looked_for_before_it_is_sent_again(hub, call, clock):
    issues = hub.repository(SHOP)["all_issues"]
    hub.issue(SHOP, "Never arrived", author=user("ada"))

    async def lose(title, *, arrives):
        def meddle(asked):
            if asked.operation == "issues/create":
                return (not arrives or hub.create_issue(asked)) and error(502, "Bad gateway")
            return None

        hub.meddle = meddle
        assert "may have been created" in (await problem_of(call(api.CreateIssue("ada", SHOP, title)))).message
        hub.meddle = lambda _: None

    await lose("Arrived", arrives=True)
    hub.meddle = lambda asked: error(502, "Down") if asks(asked, "LatestIssues") else None
    await problem_of(call(api.CreateIssue("ada", SHOP, "Arrived")))
    hub.meddle = lambda _: None
    assert (await call(api.CreateIssue("ada", SHOP, "Arrived"))).existed

    await lose("Tpyo", arrives=True)
    assert (await problem_of(call(api.CreateIssue("ada", SHOP, "Typo")))).message.endswith("/ada/shop/issues/3")

    await lose("Never arrived", arrives=False)
    clock.pass_(seconds=9.99)
    hub.calls.clear()
    assert not (await call(api.CreateIssue("ada", SHOP, "Never arrived"))).existed
    # GitHub might still have been making it at the first look.
    assert sum(asks(each, "LatestIssues") for each in hub.calls) == 2
    assert [issue["title"] for issue in issues] == ["Never arrived", "Arrived", "Tpyo", "Never arrived"]
