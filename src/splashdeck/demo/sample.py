"""A small repository with one bug, and the settings of a Splashdeck that knows the scripted agent."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from splashdeck.model.problems import blocked
from splashdeck.system.executables import startable, which
from splashdeck.system.program import PYTHON

PROJECT = "tipjar"
REQUEST = "Splitting a bill loses cents. Fix it."
CHECK = "python -m unittest"
SOURCE = "bill.py"

BUGGY = "    return [cents // people] * people\n"
HASTY = "    return [round(cents / people)] * people\n"
RIGHT = """\
    share, left_over = divmod(cents, people)
    return [share + 1] * left_over + [share] * (people - left_over)
"""
FILES = {
    SOURCE: f'''\
def split(cents: int, people: int) -> list[int]:
    """Share a bill as evenly as cents allow."""
{BUGGY}''',
    "test_bill.py": """\
import unittest

from bill import split


class Split(unittest.TestCase):
    def test_an_even_bill(self):
        self.assertEqual(split(900, 3), [300, 300, 300])

    def test_no_cent_is_lost(self):
        self.assertEqual(sum(split(1000, 3)), 1000)
""",
    "README.md": "# tipjar\n\nSplits a bill among friends.\n",
    ".gitignore": "__pycache__/\n",
}


def lay_out(root: Path) -> dict[str, str]:
    """Write it all under `root`. Returns the variables that keep the demo apart from the user's own settings."""
    if not which("git"):
        raise blocked("The demo needs git, which is not on the PATH.", "Install git 2.34 or newer.")
    command = json.dumps([*PYTHON, "-m", "splashdeck.demo.agent"], ensure_ascii=False)
    # An agent with no state folder begins each task with advice on config.toml, which is no part of the tour.
    state = json.dumps([str(root / "agent")], ensure_ascii=False)
    agent = f'name = "Scripted demo agent"\ncommand = {command}\nstate_folders = {state}\n'
    python = shlex.quote(Path(sys.executable).resolve().as_posix())
    files = {
        **{f"{PROJECT}/{name}": text for name, text in FILES.items()},
        "config.toml": f'default_agent = "demo"\n[agents.demo]\n{agent}',
        "gitconfig": "[user]\nname = Splashdeck demo\nemail = demo@localhost\n",
        "bin/python": f'#!/bin/sh\nunset PYTHONHOME\nexec {python} "$@"\n',
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8", newline="\n")
    (root / "bin/python").chmod(0o700)
    variables = {
        "SPLASHDECK_CONFIG_DIR": str(root),
        "SPLASHDECK_PATH": str(root / "bin"),
        "PATH": f"{root / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "GIT_CONFIG_GLOBAL": str(root / "gitconfig"),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | variables
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Split a bill"]):
        subprocess.run(startable(["git", *arguments]), cwd=root / PROJECT, env=env, check=True, capture_output=True)
    return variables
