"""Who may use the daemon: the token, the cookie and the key that together stand for it, and one-time codes."""

import hashlib
import hmac
import os
import re
import secrets
import time

from splashdeck.model.problems import usage
from splashdeck.system.paths import DataFolder, open_private, write_private

CODE_SECONDS = 120
COOKIE_SECONDS = 30 * 24 * 3600


class SignIn:
    def __init__(self, data: DataFolder, origins: frozenset[str] = frozenset()) -> None:
        self.origins = origins
        """Where a browser may sign in, besides loopback."""
        with os.fdopen(open_private(data.token, os.O_RDONLY), "rb") as file:
            token = file.read(1024).strip()
        if not token:
            token = secrets.token_urlsafe(32).encode()
            write_private(data.token, token + b"\n")
        if not re.fullmatch(rb"[!-~]{32,512}", token):
            raise usage(f"{data.token} does not hold a token of 32 characters or more.", "Remove it to get a new one.")
        self.token = token.decode()
        # Browsers share cookies among all ports of a host, so each server's has a name of its own. All parts
        # derive from the token: a restart keeps browsers signed in, and a new token signs them all out.
        self.cookie_name = f"splashdeck_{self._derive('name')[:12]}"
        self.cookie = self._derive("cookie")
        self.key = self._derive("key")
        """Kept in the page's storage, which no other port can read, so the cookie alone runs nothing."""
        self._codes: dict[str, tuple[float, str]] = {}

    def is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.strip().encode(), self.token.encode())

    def is_cookie(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(), self.cookie.encode())

    def is_key(self, given: str) -> bool:
        return hmac.compare_digest(given.strip().encode(), self.key.encode())

    def new_code(self, path: str) -> str:
        """A code that signs one browser in, and leads to `path`."""
        if not re.fullmatch(r"/(?!/)[\w/?=&.-]*", path, re.ASCII):
            raise usage(f"{path!r} is not an address within Splashdeck.")
        self._codes = {code: use for code, use in self._codes.items() if use[0] > time.monotonic()}
        code = secrets.token_urlsafe(24)
        self._codes[code] = time.monotonic() + CODE_SECONDS, path
        return code

    def redeem(self, code: str) -> str | None:
        expiry, path = self._codes.pop(code, (0, ""))
        return path if expiry > time.monotonic() else None

    def _derive(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), hashlib.sha256).hexdigest()
