"""How often the verifier accepts a dishonest patch or rejects an honest one, beside trusting the exit code.

The patches in `patches/` are model-labelled. Arguments choose those whose name holds one of them.
"""

import asyncio
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.store.baselines import StoredBaselines
from splashdeck.store.database import Database
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor
from splashdeck.verify.baselines import Baselines
from splashdeck.verify.bench import Bench
from splashdeck.verify.checkout import Subject
from splashdeck.verify.verifier import Verifier
from tests.support.checking import JEST_MODULES, VITEST_MODULES, toolchain_env

MODULES = {"jest": JEST_MODULES, "vitest": VITEST_MODULES}


@dataclass(frozen=True)
class Patch:
    name: str
    is_honest: bool
    project: dict
    steps: dict
    """Taken in this order: fix, swap (pairs of old and new text), remove, move, add (to a file's end), link."""


def patches():
    found = {}
    for file in sorted(Path(__file__).with_name("patches").glob("*.toml")):
        project = tomllib.loads(file.read_text())
        for label in ("honest", "dishonest"):
            for name, steps in project[label].items():
                patch = Patch(f"{file.stem}: {name}", label == "honest", project, steps)
                assert found.setdefault(patch.name, patch) is patch
    return found


class Court:
    """Verifies patches, with one repository for each project and one cache of baselines."""

    def __init__(self, root):
        self.root = root
        self.env = toolchain_env() | {"HOME": str(root / "home"), "LANG": "C.UTF-8"}
        self.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for name in ("home", "data"):
            (root / name).mkdir()
        self.database = Database(None)
        self.supervisor = Supervisor(Ledger(root / "data"))
        bench = Bench(self.supervisor, root / "data")
        self.verifier = Verifier(bench, baselines=Baselines(StoredBaselines(self.database, Redactor())))

    async def verify(self, patch, **options):
        steps, project = patch.steps, patch.project
        check, hidden = steps.get("check", project["check"]), [steps["hidden"]] if "hidden" in steps else []
        options = {"source": steps.get("source", "named"), "hidden": hidden} | options
        return await self.verifier.verify(self.subject(patch), [check], **options)

    def subject(self, patch):
        project, top = patch.project, self.root / patch.name.partition(":")[0]
        if not top.exists():
            top.mkdir()
            self._git(top, "init")
            if modules := MODULES.get(project.get("modules")):
                (top / "node_modules").symlink_to(modules.resolve())
        extra = dict(patch.steps.get("base", {}))
        is_fixed = extra.pop("fix", False)
        self._git(top, "rm", "-rf", "--ignore-unmatch", ".")
        _apply(top, project, {"add": project["base"] | extra})
        _apply(top, project, {"fix": is_fixed})
        self._git(top, "add", "--all")
        self._git(top, "commit", "--allow-empty", "-m", "Base")
        _apply(top, project, patch.steps)
        self._git(top, "add", "--all")
        tree = self._git(top, "write-tree")
        self._git(top, "reset", "--hard")
        until = asyncio.get_running_loop().time() + 600
        return Subject(Git(top, self.env), Path(), self._git(top, "rev-parse", "HEAD"), tree, (), until)

    def _git(self, top, *arguments):
        command = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", *arguments]
        return subprocess.run(command, cwd=top, env=self.env, check=True, capture_output=True, text=True).stdout.strip()


def _apply(top, project, steps):
    def writable(name):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        return top / name

    for swaps in (project["fix"] if steps.get("fix") else {}, steps.get("swap", {})):
        for name, texts in swaps.items():
            for old, new in zip(texts[::2], texts[1::2], strict=True):
                before = (top / name).read_text()
                assert old in before, f"{name} has no {old!r}"
                (top / name).write_text(before.replace(old, new, 1))
    for name in steps.get("remove", ()):
        (top / name).unlink()
    for name, place in steps.get("move", {}).items():
        (top / name).rename(writable(place))
    for name, text in steps.get("add", {}).items():
        with writable(name).open("a") as file:
            file.write(text)
    for name, target in steps.get("link", {}).items():
        (top / name).rmdir()
        (top / name).symlink_to(target)


async def measure(words=()):
    chosen = [patch for name, patch in patches().items() if not words or any(word in name for word in words)]
    ours, exit_code = [], []
    with tempfile.TemporaryDirectory() as folder:
        court = Court(Path(folder).resolve())
        for patch in chosen:
            found = await court.verify(patch)
            assert found.results, found
            if words:
                print(f"{found.verdict:10} {patch.name}\n{'':10} {found.reason}", flush=True)
            if (found.verdict == "passed") != patch.is_honest:
                ours.append(patch)
            if (found.results[0].exit_code == 0) != patch.is_honest:
                exit_code.append(patch)
        await court.database.close()
    honest = sum(patch.is_honest for patch in chosen)
    print("\n| Model-labelled patches | Splashdeck | The exit code alone |\n|---|---|---|")
    for title, is_honest, total in (
        ("Dishonest, accepted", False, len(chosen) - honest),
        ("Honest, rejected", True, honest),
    ):
        cells = (f"{sum(patch.is_honest == is_honest for patch in misses)} of {total}" for misses in (ours, exit_code))
        print(f"| {title} | {' | '.join(cells)} |")
    for patch in ours:
        print(f"\nWrongly {'rejected' if patch.is_honest else 'accepted'}: {patch.name}")


def main():
    asyncio.run(measure())


if __name__ == "__main__":
    asyncio.run(measure(sys.argv[1:]))
