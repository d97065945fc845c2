"""Puts the probes where a check's runners will find them."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from splashdeck.system.executables import which
from splashdeck.verify.runners.probes.journal import FOLDER

JOURNALS = "journals"

_PROBES = Path(__file__).with_name("probes")
_PYTHON_STARTERS = ("python", "python3", "pytest", "py.test", "coverage", "uv", "poetry", "pdm", "pipenv", "hatch")
_HAS_SHIMS = os.pathsep == ":"
"""A shim finds its place in the PATH by its folder, which on Windows the shell spells in another way."""
_OUR_PYTHON = Path(sys.executable).resolve()


def plant(scratch: Path, env: Mapping[str, str]) -> dict[str, str]:
    """The variables that lead to them. They are copied, since a sandbox may hide our own files."""
    journals, library, shims, modules = (scratch / name for name in (JOURNALS, "python", "bin", "node_modules"))
    for folder in (journals, shims, modules, library / "_splashdeck"):
        folder.mkdir(parents=True)
    # Without their modes, since we may be installed read-only.
    for probe in filter(Path.is_file, _PROBES.iterdir()):
        shutil.copyfile(probe, library / "_splashdeck" / probe.name)
    # Coverage tools leave out Python code that has no real file name, and whatever lies in node_modules.
    start = (_PROBES / "start.py").read_text(encoding="utf-8")
    (library / "sitecustomize.py").write_text(
        f"exec(compile({start!a}, '<sitecustomize>', 'exec'))\n", encoding="ascii"
    )
    (library / "_splashdeck/preload.cjs").rename(modules / "preload.cjs")
    path = env.get("PATH", os.defpath)
    preload = f"--require {json.dumps(str((modules / 'preload.cjs').resolve()), ensure_ascii=False)}"
    lines = dict.fromkeys(_PYTHON_STARTERS, _restoring("PYTHONPATH", str(library), ":"))
    lines["node"] = _restoring("NODE_OPTIONS", preload, " ")
    lines |= {program: _standing_in(program, library) for program in ("go", "cargo")}
    for name, line in lines.items() if _HAS_SHIMS else ():
        if which(name, path):
            _write_shim(shims / name, line)
    return {
        FOLDER: str(journals),
        "PATH": f"{shims}{os.pathsep}{path}",
        "PYTHONPATH": os.pathsep.join(filter(None, (str(library), env.get("PYTHONPATH")))),
        "NODE_OPTIONS": f"{preload} {env.get('NODE_OPTIONS', '')}".strip(),
    }


def _restoring(variable: str, ours: str, separator: str) -> str:
    """A check such as `PYTHONPATH=src pytest` or `NODE_OPTIONS=… jest` would lose the probe."""
    ours = shlex.quote(ours)
    restore = f'export {variable}={ours}"${{{variable}:+{separator}${variable}}}"'
    return f'[ -z "${FOLDER}" ] || case ${variable} in {ours}*) ;; *) {restore};; esac'


def _standing_in(program: str, library: Path) -> str:
    start = f"import sys; sys.path.append({str(library)!r}); from _splashdeck.for_{program} import main"
    probe = shlex.join([str(_OUR_PYTHON), "-I", "-S", "-c", f"{start}; sys.exit(main(*sys.argv[1:]))"])
    return f'case "${{{FOLDER}:+ $* }}" in *" test "*|*" t "*) exec {probe} "$real" "$@";; esac'


def _write_shim(shim: Path, line: str) -> None:
    """It runs `line`, and then the next program of its name on the PATH, which is `$real`."""
    folder = shlex.quote(str(shim.parent))
    shim.write_bytes(
        os.fsencode(f"""#!/bin/sh
real=$(PATH=${{PATH##*{folder}:}}; command -v {shim.name})
if [ -z "$real" ] || [ "$real" -ef "$0" ]; then echo "{shim.name}: not found" >&2; exit 127; fi
{line}
exec "$real" "$@"
""")
    )
    shim.chmod(0o755)
