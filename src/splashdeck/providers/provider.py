"""One provider: its preset, with the user's table over it."""

import difflib
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.providers import SET_UP, KeySource, SignInWay
from splashdeck.model.settings import OAuthSettings, ProviderKind, ProviderSettings
from splashdeck.providers.presets import Preset, presets
from splashdeck.system.config import NO_KEYS_HERE
from splashdeck.system.secret_shapes import shaped_spans

_ROUTES = {
    "chat": "/chat/completions|/models",
    "responses": "/responses|/chat/completions|/models",
    "messages": "/v1(/messages)?",
    "gemini": "/v1beta(/models)?",
}
"""What an address from a provider's examples may end in, and a request adds by itself."""


@dataclass(frozen=True)
class Provider:
    id: str
    kind: ProviderKind
    base_url: str
    settings: ProviderSettings
    env: Mapping[str, str]

    def __repr__(self) -> str:
        return f"Provider({self.id})"

    @property
    def preset(self) -> Preset:
        return presets()[self.kind]

    @property
    def name(self) -> str:
        return self.preset.name if self.id == self.kind else self.id

    @property
    def is_vendor(self) -> bool:
        """It is a hosted preset, at that preset's own address."""
        return bool(self.preset.key_variables) and self.base_url == self.preset.base_url

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.settings.models, *(self.preset.models if self.is_vendor else ()))))

    @property
    def variable(self) -> str:
        """The one that holds its key, or would. A vendor's is never taken for another address, unless it is named."""
        if self.settings.key_env:
            return self.settings.key_env
        if not self.is_vendor or self.is_redirected:
            return ""
        usual = self.preset.key_variables
        return next((name for name in usual if self.env.get(name, "").strip()), usual[0])

    @property
    def is_redirected(self) -> bool:
        """The vendor's variables are set up for a gateway, whose key the vendor must not get."""
        url = self.env.get(self.preset.url_variable, "").strip().rstrip("/")
        return self.is_vendor and bool(url) and not f"{url}/".startswith(f"{origin(self.base_url)}/")

    @property
    def key_source(self) -> KeySource:
        if self.env.get(self.variable, "").strip():
            return "variable"
        if self.settings.keyring:
            return "keyring"
        return "missing" if self.is_vendor or self.variable or self.settings.oauth else "none"

    @property
    def sign_in_ways(self) -> tuple[SignInWay, ...]:
        if oauth := self.settings.oauth:
            urls: dict[SignInWay, str] = {"browser": oauth.authorize_url, "code": oauth.device_url}
            return tuple(way for way, url in urls.items() if url)
        return ("browser", "code") if self.preset.mints_keys else ()

    @property
    def log_in(self) -> str:
        return f"splashdeck providers login {self.id}"

    def must_log_in(self, message: str, detail: str = "") -> DeckError:
        return blocked(message, f"Run: {self.log_in}", detail, remedy="choose_provider")

    def lacks_key(self) -> DeckError:
        if self.settings.oauth:
            return self.must_log_in(f"You are not signed in to {self.name}.")
        hint = f"Set {self.variable}, or run: {self.log_in}" if self.variable else f"Run: {self.log_in}"
        return blocked(f"There is no key for {self.name}.", hint, remedy="choose_provider")


def provider_named(id: str, tables: Mapping[str, ProviderSettings], env: Mapping[str, str]) -> Provider:
    """A mistake in one table leaves the other providers working."""
    if id not in (known := provider_ids(tables)):
        raise usage(f"There is no provider {id!r}.", _suggestion(id, known) or SET_UP, remedy="choose_provider")
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", id, re.ASCII):
        raise usage(f"{id[:70]!r} cannot be a provider's name.", "Use up to 64 letters, digits and dashes.")
    own = tables.get(id, ProviderSettings())
    kind = kind_of(id, own)
    preset = presets()[kind]
    if not (written := own.base_url.strip() or preset.base_url):
        hint = f"Give its address, such as http://127.0.0.1:8080/v1. {_suggestion(id, provider_ids({}))}"
        raise usage(f"The provider {id} has no base_url.", hint.strip())
    parts = _checked_url(written, f"The base_url of {id}")
    if parts.query or parts.fragment:
        raise usage(f"The base_url of {id} has a part after ? or #.", "Take that out. A key never goes in an address.")
    path = re.sub(f"(?:{_ROUTES[preset.wire]})$", "", parts.path.rstrip("/")) or urlsplit(preset.base_url).path
    _check_variable(own.key_env, f"The key_env of {id}")
    if own.oauth:
        _check_oauth(own.oauth, id)
    return Provider(id, kind, f"{parts.scheme}://{parts.netloc.lower()}{path}", own, env)


def provider_ids(tables: Mapping[str, ProviderSettings]) -> list[str]:
    return list(dict.fromkeys((*tables, *(kind for kind, preset in presets().items() if preset.base_url))))


def kind_of(id: str, own: ProviderSettings) -> ProviderKind:
    return own.kind or next((kind for kind in presets() if kind == id), "openai-compatible")


def origin(url: str) -> str:
    return "{}://{}".format(*urlsplit(url))


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or (address := ipaddress.ip_address(host)).is_loopback or address.is_unspecified
    except ValueError:
        return False


def is_private_channel(url: str) -> bool:
    return url.startswith("https://") or (url.startswith("http://") and is_loopback(url))


def _suggestion(id: str, known: list[str]) -> str:
    close = difflib.get_close_matches(id.lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else ""


def _checked_url(url: str, what: str) -> SplitResult:
    """The address is never repeated, since a wrong one may be a key."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not re.fullmatch("[!-~]{1,2000}", url):
        raise usage(f"{what} is not a web address.", "Write it in full, such as http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc:
        raise usage(f"{what} has a user or a password in it.", NO_KEYS_HERE)
    return parts


def _check_variable(name: str | None, what: str) -> None:
    if name and (not re.fullmatch("[A-Z_][A-Z0-9_]*", name) or any(shaped_spans(name))):
        hint = "Give only the name, in capitals and with no $, such as MY_API_KEY. A key itself is never kept there."
        raise usage(f"{what} is not the name of a variable.", hint)


def _check_oauth(oauth: OAuthSettings, id: str) -> None:
    if not (oauth.client_id and oauth.token_url and (oauth.authorize_url or oauth.device_url)):
        hint = "Give the client_id that you registered, token_url, and authorize_url or device_url."
        raise usage(f"The oauth settings of {id} are incomplete.", hint)
    _check_variable(oauth.client_secret_env, f"The client_secret_env of {id}")
    for name in ("authorize_url", "device_url", "token_url"):
        if (url := getattr(oauth, name)) and _checked_url(url, f"The {name} of {id}") and not is_private_channel(url):
            raise usage(f"The {name} of {id} is not encrypted.", "Use its https address.")
