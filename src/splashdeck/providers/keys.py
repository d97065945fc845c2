"""Finds a provider's key, in the environment or the keyring, and keeps a sign-in fresh. It blocks."""

import contextlib
import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from splashdeck.model.base import Record
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.providers.provider import Provider
from splashdeck.system.executables import APART
from splashdeck.system.locks import lock
from splashdeck.system.paths import open_private
from splashdeck.system.program import PYTHON

UNLOCK_SECONDS = 90
MAX_KEY = 8192
_RENEW_AHEAD_SECONDS = 60


class Renewal(Record, frozen=True):
    """The address and the client are those of the sign-in, so that an edit of the settings cannot send it elsewhere."""

    token: str
    url: str
    client_id: str


class Saved(Record, frozen=True):
    key: str
    expires: float | None = None
    renewal: Renewal | None = None


def find_key(provider: Provider, refused: str | None = None) -> str | None:
    match provider.key_source:
        case "variable":
            return checked_key(provider.env[provider.variable], provider.variable)
        case "missing":
            raise provider.lacks_key()
        case "none":
            return None
    saved = _load(provider)
    if not _is_due(saved, refused):
        return saved.key
    from splashdeck.providers.tokens import renewed

    # A server may honour each refresh token once, and end the whole sign-in if it sees one again.
    with _alone(provider.env):
        if _is_due(saved := _load(provider), refused):
            _store(provider, saved := renewed(provider, saved))
    return saved.key


def checked_key(text: str, what: str = "The key") -> str:
    """As people copy it: with spaces, quotes or the name of a variable around it."""
    key = re.sub(r"^(?:(?:export +)?[A-Z0-9_]+(?:KEY|TOKEN)=|Bearer +)", "", text.strip().rstrip(",;")).strip("\"'`")
    if not key:
        raise usage(f"{what} is empty.", "Copy it again.")
    if len(key) > MAX_KEY or not re.fullmatch("[!-~]+", key):
        raise usage(f"{what} has a space, a line break or another character that no key has.", "Copy it again, whole.")
    return key


def save(provider: Provider, saved: Saved) -> None:
    with _alone(provider.env):
        _store(provider, saved)


def forget(provider: Provider) -> None:
    with _alone(provider.env):
        _ask(provider, "delete")


def require_keyring(provider: Provider) -> None:
    _ask(provider, "get")


def _is_due(saved: Saved, refused: str | None) -> bool:
    is_ending = saved.expires is not None and saved.expires - time.time() < _RENEW_AHEAD_SECONDS
    return saved.renewal is not None and (is_ending or saved.key == refused)


def _load(provider: Provider) -> Saved:
    if not (text := _ask(provider, "get")):
        raise provider.must_log_in(f"The keyring has no key for {provider.name} at {provider.base_url}.")
    try:
        return msgspec.json.decode(text, type=Saved)
    except msgspec.DecodeError:
        raise provider.must_log_in(f"The keyring's entry for {provider.name} is damaged.") from None


def _store(provider: Provider, saved: Saved) -> None:
    _ask(provider, "set", msgspec.json.encode(saved).decode())


def _ask(provider: Provider, verb: str, secret: str = "") -> str | None:
    """An entry is named by the address too, so a key never follows a changed `base_url`."""
    request = {"verb": verb, "name": f"{provider.id} {provider.base_url}", "secret": secret}
    try:
        done = subprocess.run(
            [*PYTHON, "-E", str(Path(__file__).with_name("keyring_process.py"))],
            input=msgspec.json.encode(request),
            capture_output=True,
            env=provider.env,
            cwd=os.sep,
            timeout=UNLOCK_SECONDS,
            **APART,
        )
        reply: dict[str, str | None] = msgspec.json.decode(done.stdout)
    except subprocess.TimeoutExpired:
        reply = {"problem": f"The keyring did not answer within {UNLOCK_SECONDS} s."}
    except msgspec.DecodeError:
        reply = {"problem": "The keyring could not be opened."}
    if problem := reply.get("problem"):
        raise _without_keyring(provider, problem, reply.get("detail") or "")
    return reply["result"]


def _without_keyring(provider: Provider, problem: str, detail: str) -> DeckError:
    mend = "Install or unlock one, such as GNOME Keyring or KWallet."
    if provider.variable:
        other = f"Or set {provider.variable} to a key, and start Splashdeck from that shell."
    else:
        other = f"Or put a key in a variable, and run: splashdeck providers add {provider.id} --key-env VARIABLE"
    return blocked(
        f"{problem} Splashdeck keeps no key in a plain file.", f"{mend} {other}", detail, remedy="choose_provider"
    )


@contextlib.contextmanager
def _alone(env: Mapping[str, str]) -> Iterator[None]:
    """Among all this user's agents and daemons, whatever their data folders: they share one keyring."""
    folder = Path(env.get("HOME") or Path.home(), ".local/state/splashdeck")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise usage(f"Cannot make {folder}: {error.strerror}.", "Check its permissions.") from None
    with os.fdopen(open_private(folder / "keyring.lock", os.O_WRONLY), "wb") as file:
        lock(file.fileno())
        yield
