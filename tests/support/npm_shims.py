"""Windows launchers as the installed npm really writes them, which it can do on any platform."""

import subprocess
from pathlib import Path

from splashdeck.system.executables import which


def npm_folder():
    npm = Path(which("npm")).resolve()
    return next(up for up in (npm.parent / "node_modules/npm", npm.parent.parent) if (up / "package.json").exists())


def write_shim(target, name):
    """Returns the text of `name`.cmd."""
    script = "const [, npm, ...files] = process.argv; require(require.resolve('cmd-shim', {paths: [npm]}))(...files)"
    subprocess.run(
        [which("node"), "-e", script, npm_folder(), target, name], input=b"", capture_output=True, check=True
    )
    return name.with_suffix(".cmd").read_text()
