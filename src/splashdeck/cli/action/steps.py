"""What the action does: look before the agent starts, run the task, and report."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from splashdeck.api.launcher import stop_daemon
from splashdeck.cli.action import runner, tokens
from splashdeck.cli.action.summary import markdown_of, outputs_of
from splashdeck.model.problems import blocked, usage
from splashdeck.system.executables import which
from splashdeck.system.paths import DataFolder
from splashdeck.system.sandbox.sandbox import NoSandbox, find_sandbox

_VALUES = ("agent", "model", "max-passes", "timeout", "max-cost")
_LISTS = {"verify": "--verify", "images": "--image", "paths": "--path"}
_COMMENT_SECONDS = 60


def inspect() -> int:
    """The step that runs the agent is not given the token, so this one finds where else it lies."""
    if not (folder := _folder()).is_dir():
        raise usage(f"The working-directory, {folder}, is not a folder.", "Run actions/checkout first.")
    known = [token for token in map(runner.text, ("github-token", "job-token")) if token]
    tokens.require_no_login(folder, known)
    gh, number = "", runner.text("pull-request")
    if runner.is_on("comment"):
        if number and not (number.isascii() and number.isdecimal()):
            raise usage(f"The input pull-request is a number, and not {number!r}.")
        if not number:
            runner.annotate("notice", "This event has no pull request, so there will be no comment.")
        elif not (gh := which("gh") or ""):
            raise blocked("A comment needs gh, which is not installed.", "Install it, or turn the comment off.")
    runner.set_outputs({"withheld": json.dumps(tokens.holding(known, os.environ)), "gh": gh})
    return 0


def run() -> int:
    home, arguments = Path(runner.text("home")), _arguments()
    runner.is_on("fail")  # a wrong value is refused before anything is spent
    data = DataFolder((home / "data").resolve())
    env = tokens.without_tokens(os.environ, json.loads(runner.text("withheld")))
    env["SPLASHDECK_DATA_DIR"] = str(data.root)
    if runner.is_on("sandbox") and isinstance(missing := asyncio.run(find_sandbox(env, home)), NoSandbox):
        hint = f"{missing.hint} Or set the input sandbox to false, which lets the agent reach the job's secrets."
        raise blocked(f"There is no sandbox. {missing.why}", hint)
    command = [sys.executable, "-I", "-m", "splashdeck", "run", "--json", *arguments]
    with (result_file := home / "result.json").open("wb") as file, runner.commands_stopped():
        process = subprocess.Popen(command, cwd=_folder(), env=env, stdin=subprocess.PIPE, stdout=file, stderr=1)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: process.send_signal(number))
        process.communicate(os.fsencode(runner.text("prompt")))
        # Nothing of the agent's is left running beside the step that has the token.
        stop_daemon(data)
    result = _read(result_file)
    (summary_file := home / "summary.md").write_text(summary := markdown_of(result), encoding="utf-8")
    runner.append("GITHUB_STEP_SUMMARY", summary)
    code = process.returncode if process.returncode >= 0 else 128 - process.returncode
    files = {"result-file": result_file, "summary-file": summary_file}
    runner.set_outputs({**outputs_of(result), "exit-code": code, **files})
    return 0


def report() -> int:
    """A comment that cannot be posted, as with a fork's read-only token, changes no verdict."""
    home, code = Path(runner.text("home")), int(runner.text("exit-code"))
    if (gh := runner.text("gh")) and (fault := _comment(gh, home)):
        runner.annotate("warning", f"The comment was not posted. Has the job `pull-requests: write`? {fault}")
    if code and runner.is_on("fail"):
        runner.annotate("error", f"The task did not pass: splashdeck exited with {code}. The job's summary says why.")
        return code
    return 0


def _folder() -> Path:
    return Path(runner.text("working-directory") or ".").absolute()


def _arguments() -> list[str]:
    """Each value is joined to its flag, so that none can be read as another."""
    prompt, file = runner.text("prompt"), runner.text("prompt-file")
    if prompt and file:
        raise usage("The inputs prompt and prompt-file are both given.", "Leave one out.")
    switches = {"--in-place": runner.is_on("in-place"), "--trust": runner.is_on("trust")}
    switches["--no-sandbox"] = not runner.is_on("sandbox")
    return [
        *([f"--file={file or '-'}"] if prompt or file else []),
        *(f"--{name}={value}" for name in _VALUES if (value := runner.text(name))),
        *(f"{flag}={value}" for name, flag in _LISTS.items() for value in runner.lines(name)),
        *(flag for flag, is_on in switches.items() if is_on),
        *runner.lines("args"),
    ]


def _read(file: Path) -> dict[str, Any]:
    try:
        if isinstance(result := json.loads(file.read_bytes()), dict):
            return result
    except ValueError:
        pass
    return {"error": {"kind": "failed", "message": "splashdeck printed no result.", "hint": "See the step's log."}}


def _comment(gh: str, home: Path) -> str:
    """Gives what went wrong. It runs outside the checkout, and finds no program there."""
    host, token = urlsplit(os.environ["GITHUB_SERVER_URL"]).netloc, runner.text("github-token")
    env = {**os.environ, "PATH": os.defpath, "GH_HOST": host, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}
    path = f"repos/{os.environ['GITHUB_REPOSITORY']}/issues/{runner.text('pull-request')}/comments"
    body = json.dumps({"body": (home / "summary.md").read_text(encoding="utf-8")})
    command = [gh, "api", "--method", "POST", "--silent", "--input", "-", path]
    try:
        done = subprocess.run(
            command, cwd=home, env=env, input=body, capture_output=True, encoding="utf-8", timeout=_COMMENT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stderr or f"gh exited with {done.returncode}.") if done.returncode else ""
