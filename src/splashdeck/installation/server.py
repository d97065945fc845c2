"""How a host starts `splashdeck mcp`, and what it must give it."""

import sys
from collections.abc import Mapping
from pathlib import Path

from splashdeck.model.base import Record
from splashdeck.model.problems import usage
from splashdeck.system.catalogue import built_in
from splashdeck.system.paths import USUAL_PLACE, DataFolder, config_file
from splashdeck.system.program import lasting_command

NAME = "splashdeck"
TOOLS = ("delegate", "review", "status", "explain", "diff", "follow_up", "cancel", "apply")
"""Those that run unasked. They are listed here so that a new tool is not approved by merely existing."""
TOOL_SECONDS = 120
"""Well above the longest wait of `status`."""

FOLDER_VARIABLES = (
    *("SPLASHDECK_CONFIG_DIR", "SPLASHDECK_DATA_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"),
    *("XDG_CACHE_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"),
)
"""Each moves something out of the home."""
_PASSED = (
    # Without these a worker's server would pass for the user's own.
    *("SPLASHDECK_WORKER", "SPLASHDECK_DEPTH"),
    # The server may start the daemon, whose environment is then that of workers and checks.
    *("SPLASHDECK_PATH", "SPLASHDECK_SHELL", "SPLASHDECK_PORT", *FOLDER_VARIABLES),
    *("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "GNUPGHOME", "GIT_CONFIG_GLOBAL"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "NVM_DIR", "GOPATH", "GOROOT", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME"),
    *("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
)


class Server(Record, frozen=True):
    command: tuple[str, ...]
    env: dict[str, str]


def passed_variables() -> list[str]:
    """By name alone. A key among them reaches a worker only on a channel that the user has enabled."""
    return list(dict.fromkeys((*_PASSED, *(name for agent in built_in().values() for name in agent.paying))))


def this_server(data: DataFolder, env: Mapping[str, str]) -> Server:
    """A host may be started from a desktop, with neither the shell's PATH nor its variables."""
    if any((folder / "CACHEDIR.TAG").is_file() for folder in Path(sys.prefix).parents):
        raise usage(
            f"This Splashdeck runs from a cache ({sys.prefix}), which may be emptied at any time.",
            "Install it with `uv tool install` or `pipx install`, and run setup from there.",
        )
    command = lasting_command()
    folders = {
        "SPLASHDECK_DATA_DIR": (data.root, ".local/share"),
        "SPLASHDECK_CONFIG_DIR": (config_file(env).parent.resolve(), ".config"),
    }
    unusual = {
        name: str(folder)
        for name, (folder, usual) in folders.items()
        if folder != Path(env["HOME"], USUAL_PLACE or usual, NAME).resolve()
    }
    return Server((*command, "mcp"), unusual)
