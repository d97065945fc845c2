"""Starts the user's own ssh to a host, and there the bridge."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from splashdeck import __version__
from splashdeck.model.problems import blocked, usage
from splashdeck.system.executables import which
from splashdeck.system.processes import Child, Supervisor

_USER = r"(?:\w[\w.@+\\-]*@)?"
_NAME = r"\w[\w.+-]*"
_SIX = r"[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(?:%\w+)?"
_TARGET = re.compile(rf"{_USER}(?:{_NAME}|{_SIX})|ssh://{_USER}(?:{_NAME}|\[{_SIX}\])(?::\d{{1,5}})?/?")

_OURS = {
    "BatchMode": "yes",
    "LogLevel": "ERROR",
    "RequestTTY": "no",
    "RemoteCommand": "none",
    "ClearAllForwardings": "yes",
    "PermitLocalCommand": "no",
    # The host is not trusted with this machine, and its daemon would outlive both anyway.
    "ForwardAgent": "no",
    "ForwardX11": "no",
    # A master that is there is used. One of ours would take the user's own sessions with it when the link ends.
    "ControlMaster": "no",
}
_NEWER = {"SessionType": "default", "StdinNull": "no", "ForkAfterAuthentication": "no"}
"""OpenSSH before 8.7 refuses these, and `IgnoreUnknown` would replace the user's own."""

SAID = re.compile(rb"\nsplashdeck-link (missing|broken|version) ?([!-~]{0,40})\n")
_PLACES = (
    *("$HOME/.local/bin", "$HOME/bin", "$HOME/.nix-profile/bin"),
    *("/usr/local/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin"),
)
# One compound command, so that sh has read all of it before the bridge takes its input.
_SCRIPT = """{{
say() {{ printf '\\nsplashdeck-link %s\\n' "$*"; exit; }}
start={command}
if [ -z "$start" ]; then
  found=$(PATH="$PATH:{places}"; command -v splashdeck) ||
  found=$("${{SHELL:-sh}}" -l -i -c 'echo; command -v splashdeck' </dev/null 2>/dev/null | grep '^/.*/splashdeck$' | tail -n 1)
  [ -n "$found" ] || say missing
  start='"$found"'
fi
version=$(eval "$start --version" </dev/null | sed -n 's/^splashdeck //p')
[ -n "$version" ] || say broken
[ "$version" = {version} ] || say version "$version"
eval "$start hosts bridge"
exit
}}
"""  # noqa: E501


def require_target(target: str) -> None:
    if not _TARGET.fullmatch(target):
        hint = "Give an alias of ~/.ssh/config, USER@ADDRESS or ssh://USER@ADDRESS:PORT. Options belong in that file."
        raise usage("That is not a target for ssh.", hint)


async def dial(supervisor: Supervisor, env: Mapping[str, str], target: str, command: str | None) -> Child:
    require_target(target)
    if not (ssh := which("ssh", env["PATH"])):
        raise blocked("There is no ssh on this machine's PATH.", "Install the OpenSSH client, such as openssh-client.")
    here = Path(Path(ssh).anchor)
    settled = (await supervisor.run([ssh, "-G", "--", target], here, env)).output
    newer = {name: value for name, value in _NEWER.items() if f"\n{name.lower()} " in settled}
    options = [word for name, value in (_OURS | newer).items() for word in ("-o", f"{name}={value}")]
    # The login shell is given one word, which means the same in fish and csh. The script goes to the input of that.
    child = await supervisor.spawn([ssh, *options, "--", target, "/bin/sh"], here, env)
    values = {"command": shlex.quote(command or ""), "places": ":".join(_PLACES), "version": shlex.quote(__version__)}
    child.write(_SCRIPT.format(**values).encode())
    return child
