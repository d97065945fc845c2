"""Getting ready to work on an issue or a pull request."""

from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.items import FetchHead, PrepareItem
from splashdeck.git.command import Git
from splashdeck.git.remotes import hosted_remotes
from splashdeck.git.repository import resolve, top_of
from splashdeck.git.strangers import fetch_head
from splashdeck.github.work import prepared_item
from splashdeck.model.github.access import GITHUB
from splashdeck.model.github.items import PullHead
from splashdeck.model.github.strangers import needs_sandbox
from splashdeck.model.github.work import PreparedItem, reference
from splashdeck.model.problems import blocked, usage
from splashdeck.model.sandbox import Isolation
from splashdeck.services.core import Core
from splashdeck.services.github.access import Access
from splashdeck.services.github.links import Links
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sandbox.walls import sandbox_for
from splashdeck.services.surroundings import DEPTH_VARIABLE, CallerEnv
from splashdeck.system.paths import existing_folder
from splashdeck.system.sandbox.sandbox import NoSandbox


async def prepare_item(
    core: Core, projects: Projects, access: Access, links: Links, command: PrepareItem, caller: CallerEnv
) -> PreparedItem:
    named, number = reference(command.name)
    project = await projects.describe(command.folder, caller) if command.folder else None
    remotes = await _remotes((await core.environments.of(caller)).git(project.folder)) if project else {}
    repository = named or _only_repository(remotes, number)
    prepared, login = await prepared_item(await access.of(caller), repository, number, command.prompt)
    # A repository that was renamed answers to both names.
    names = {repository.lower(), prepared.item.repository.lower()}
    linked = [link.project for link in await links.all(caller, login, fresh=True) if link.repository in names]
    if project and project.id not in linked and names.isdisjoint(remotes.values()):
        hint = f"Name its clone with --repo, or run: git remote add upstream https://{GITHUB}/{repository}.git"
        raise usage(f"{project.folder} has no remote for {repository}, and is not linked to it.", hint)
    return replace(prepared, projects=tuple(dict.fromkeys(linked)))


async def fetch_pull(core: Core, command: FetchHead, caller: CallerEnv) -> PullHead:
    item, head, around = command.item, command.head, await core.environments.of(caller)
    git, stranger = around.git(existing_folder(command.folder)), head.stranger and not command.trust
    if command.trust and DEPTH_VARIABLE in around.env:
        raise usage("An agent cannot trust a stranger's code.", "Leave out --trust-head.")
    if stranger and isinstance(missing := await sandbox_for(Isolation(), around, core.data), NoSandbox):
        raise needs_sandbox(missing.why)
    remote = next((name for name, its in (await _remotes(git)).items() if its == item.repository.lower()), None)
    if remote is None:
        hint = f"There, run: git remote add upstream https://{item.host}/{item.repository}.git"
        raise usage(f"{git.folder} has no remote for {item.repository} to fetch the pull request through.", hint)
    if (commit := await fetch_head(git, core.supervisor, remote, item.number)) != head.commit:
        message = f"GitHub named {head.commit[:10]} as the head of {item.label}, but {remote} gave {commit[:10]}."
        raise blocked(message, "It has probably been pushed to since. Look at it again, and start anew.")
    await _require_plain_folder(git, commit)
    return PullHead(item, commit, head.branch, head.repository, remote, stranger)


async def _remotes(git: Git) -> dict[str, str]:
    """The repositories on github.com that are fetched from, in lower case, by the remote's name."""
    found = await hosted_remotes(git) if await top_of(git) else []
    return {each.name: each.repository.lower() for each in reversed(found) if each.host == GITHUB and not each.pushes}


def _only_repository(remotes: dict[str, str], number: int) -> str:
    if len(names := sorted(set(remotes.values()))) == 1:
        return names[0]
    if not names:
        raise usage(f"This folder has no remote on {GITHUB}, so {number} names nothing.", "Run it in the item's clone.")
    choices = " or ".join(f"{name}#{number}" for name in names)
    raise usage(f"This folder has remotes for several repositories, so {number} could be in any.", f"Give {choices}.")


async def _require_plain_folder(git: Git, commit: str) -> None:
    """A project below the top must not have become a link to elsewhere, or a repository with settings of its own."""
    below = git.folder.relative_to(await top_of(git) or git.folder)
    for folder in (each.as_posix() for each in (below, *below.parents) if each != Path()):
        kind = await git.attempt("cat-file", "-t", f"{commit}:{folder}")
        if kind.output != b"tree\n" or await resolve(git, f"{commit}:{folder}/HEAD"):
            message = f"In this pull request, {folder} is no ordinary folder."
            raise blocked(message, "Work on it from the top of the repository.")
