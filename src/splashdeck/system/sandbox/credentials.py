"""Where a user's logins and the host's sockets are."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from splashdeck.system.paths import home_of

_AT_HOME = """
    .ssh .gnupg .netrc .authinfo .authinfo.gpg .git-credentials .git-credential-cache .password-store .pki .Xauthority
    .aws .azure .kube .docker .oci .boto .s3cfg .vault-token .terraformrc .terraform.d/credentials.tfrc.json
    .pulumi/credentials.json .databrickscfg .fly/config.yml .wrangler .pgpass .my.cnf .1password
    .npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .pip/pip.conf .gem/credentials .cargo/credentials
    .cargo/credentials.toml .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json
    .nuget/NuGet/NuGet.Config .huggingface/token .bash_history .zsh_history
    .mozilla .thunderbird .var/app snap/firefox snap/chromium .colima .lima .orbstack/run .rd/docker.sock
    Library/Keychains Library/Cookies Library/Safari Library/Mail Library/Messages Library/Containers
    Library/WebKit Library/HTTPStorages
    _netrc AppData/Roaming/gcloud AppData/Roaming/gnupg AppData/Roaming/Mozilla AppData/Roaming/Microsoft/Protect
    AppData/Roaming/Microsoft/Credentials AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine
    AppData/Local/Microsoft/Credentials AppData/Local/Microsoft/Edge AppData/Local/Google/Chrome
"""
_CONFIG = """
    gh hub glab-cli gcloud doctl hcloud rclone op sops heroku netlify .wrangler configstore github-copilot
    git/credentials containers/auth.json helm/registry composer/auth.json pypoetry/auth.toml pip/pip.conf pnpm/rc
    google-chrome google-chrome-beta chromium BraveSoftware microsoft-edge vivaldi opera mozilla Bitwarden 1Password
"""
_DATA = "keyrings kwalletd python_keyring uv/credentials com.vercel.cli fish/fish_history"
_CACHE = "huggingface/token huggingface/stored_tokens git/credential"
_APPLICATION_SUPPORT = ("Google/Chrome", "Chromium", "Firefox", "BraveSoftware", "Microsoft Edge", "Arc", "1Password")
_XDG = (
    ("XDG_CONFIG_HOME", ".config", _CONFIG),
    ("XDG_DATA_HOME", ".local/share", _DATA),
    ("XDG_CACHE_HOME", ".cache", _CACHE),
)
_MOVED_BY = """
    GNUPGHOME GH_CONFIG_DIR GLAB_CONFIG_DIR CLOUDSDK_CONFIG AZURE_CONFIG_DIR DOCKER_CONFIG KUBECONFIG NETRC XAUTHORITY
    AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS PASSWORD_STORE_DIR
    NPM_CONFIG_USERCONFIG npm_config_userconfig HF_TOKEN_PATH PGPASSFILE XDG_RUNTIME_DIR SSH_AUTH_SOCK
"""
SOCKET_VARIABLES = (
    "SSH_AUTH_SOCK",
    "GPG_AGENT_INFO",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "DOCKER_HOST",
    "TMUX",
    "NVIM",
    "KITTY_LISTEN_ON",
    "VSCODE_IPC_HOOK_CLI",
    "VSCODE_GIT_IPC_HANDLE",
)
"""They lead to what a confined program cannot reach, so it is not given them."""

_REGISTRY_SETTINGS = (".npmrc", ".yarnrc", "pip.conf", "rc")
_SECRET_LINE = re.compile(rb"(?im)^[^=\n]*(auth|passw|token|secret|key).*$")
_USER_IN_URL = re.compile(rb"(?<=://)[^/\s]*@")


def credential_paths(env: Mapping[str, str]) -> tuple[Path, ...]:
    """At their usual places and where variables move them, whether or not they exist."""
    home = home_of(env)
    paths = [home / name for name in _AT_HOME.split()]
    paths += [home / "Library/Application Support" / name for name in _APPLICATION_SUPPORT]
    paths.append(home / "AppData/Roaming/GitHub CLI")
    for variable, usual, names in _XDG:
        paths += [folder / name for folder in (home / usual, Path(env.get(variable, ""))) for name in names.split()]
    paths += [Path(env.get("CARGO_HOME", ""), name) for name in ("credentials", "credentials.toml")]
    paths += [Path(path) for name in _MOVED_BY.split() for path in env.get(name, "").split(os.pathsep)]
    paths.append(Path(env.get("DOCKER_HOST", "").removeprefix("unix://")))
    # A variable may be set to /dev/null, or to a folder that holds far more than a login.
    too_wide = {home, *home.parents, Path("/tmp"), Path("/private/tmp"), Path(os.devnull)}
    return tuple(dict.fromkeys(path for path in paths if path.is_absolute() and path not in too_wide))


def without_secrets(file: Path) -> bytes:
    """What is shown of a hidden file. A package manager that lost its registry would install from another."""
    try:
        text = file.read_bytes() if file.name in _REGISTRY_SETTINGS and file.is_file() else b""
    except OSError:
        return b""
    return _SECRET_LINE.sub(b"", _USER_IN_URL.sub(b"", text))
