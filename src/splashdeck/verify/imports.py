"""Confirms that Python finds the project's packages in the checkout, and mends the import path where it does not.

They could come from an editable install of this or another checkout, or from an older copy in site-packages.
"""

import re
import sys
from collections.abc import Awaitable, Callable, Collection, Mapping
from pathlib import Path

from splashdeck.model.problems import blocked
from splashdeck.system.import_path import PROJECT_FILES
from splashdeck.verify.environment import leading

_NOT_THE_PRODUCT = re.compile(
    r"(^|/)(tests?|testing|testdata|fixtures|docs?|examples?|samples?|templates?|benchmarks?|scripts|_?vendor"
    r"|third_?party|conftest\.py|setup\.py)(/|$)"
)
_PACKAGE_FOLDERS = ("src", "lib", "python")
_MARK = "found\t"
_PROBE = f"""
import sys
from importlib.util import find_spec
sys.path[:] = filter(None, sys.path)
for name in sys.argv[1:]:
    try:
        spec = find_spec(name)
    except Exception:
        continue
    if spec and spec.has_location:
        print({_MARK!r} + name, spec.origin, sep="\\t")
"""
_RUN_PROBE = 'for name in python python3; do command -v $name && exec $name -c "$@"; done'

Run = Callable[[tuple[str, ...], Mapping[str, str]], Awaitable[list[str]]]
"""Runs the shell with those arguments as a check would be run, in each Python environment, and gives the outputs."""


def top_level_names(files: Collection[str]) -> dict[str, Path]:
    """What the Python projects among these files offer for import, each with its file."""
    projects = {folder for folder, _, name in (file.rpartition("/") for file in files) if name in PROJECT_FILES}
    if not projects:
        return {}
    inner = {f"{project}/{name}".lstrip("/") for project in projects for name in _PACKAGE_FOLDERS}
    roots = projects | {folder for folder in inner if f"{folder}/__init__.py" not in files}
    found: dict[str, Path] = {}
    for file in sorted((file for file in files if file.endswith(".py")), key=lambda file: (file.count("/"), file)):
        root, _, name = file.removesuffix("/__init__.py").removesuffix(".py").rpartition("/")
        is_own = name.isidentifier() and not name.startswith("__") and name not in sys.stdlib_module_names
        if root in roots and is_own and not _NOT_THE_PRODUCT.search(file):
            found.setdefault(name, Path(file))
    return found


class Imports:
    def __init__(self, run: Run, top: Path, lent: Collection[Path], blanks: Path) -> None:
        """`top` is the checkout as a check sees it. `blanks` is a folder to make, which a check can read."""
        self._run = run
        self._top = top
        self._lent = lent
        self._blanks = blanks

    async def confirmed(
        self, env: Mapping[str, str], files: Collection[str], base_files: Collection[str]
    ) -> dict[str, str]:
        own, former = top_level_names(files), top_level_names(base_files)
        strays = await self._strays(env, former | own)
        roots = []
        for name, origin in strays.items():
            if file := own.get(name):
                roots.append(self._top / (file.parent.parent if file.name == "__init__.py" else file.parent))
            # A lone module that gave way to an installed one is no longer the project's.
            elif former[name].name == "__init__.py" or "site-packages" not in origin.parts:
                self._blanks.mkdir(exist_ok=True)
                error = f"No module named {name!r}: this work removes it, and the copy at {origin} does not count."
                (self._blanks / f"{name}.py").write_text(
                    f"raise ModuleNotFoundError({error!a}, name={name!a})\n", encoding="ascii"
                )
                roots.append(self._blanks)
        if not roots:
            return dict(env)
        env = leading(env, "PYTHONPATH", roots)
        for name, origin in (await self._strays(env, own)).items():
            raise blocked(
                f"Python would import {name} from {origin}, and not from the work, so checks would be no evidence.",
                'Have `setup` in .splashdeck.toml install the project, as in setup = "uv sync".',
            )
        return env

    async def _strays(self, env: Mapping[str, str], names: Collection[str]) -> dict[str, Path]:
        output = "\n".join(await self._run((_RUN_PROBE, "sh", _PROBE, *names), env) if names else ())
        lines = (line.removeprefix(_MARK).partition("\t") for line in output.split("\n") if line.startswith(_MARK))
        return {name: Path(origin) for name, _, origin in lines if name in names and not self._is_own(Path(origin))}

    def _is_own(self, origin: Path) -> bool:
        return origin.is_relative_to(self._top) and not any(origin.is_relative_to(self._top / p) for p in self._lent)
