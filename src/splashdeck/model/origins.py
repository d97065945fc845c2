"""The addresses at which a browser may reach the workbench."""

import ipaddress
import re

from splashdeck.model.problems import usage

LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
"""Any port, since an SSH tunnel may use another."""

_ORIGIN = re.compile(r"(https?)://([a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": 80, "https": 443}
_EXAMPLE = "Write the scheme, the name and any port, with no path, as in https://devbox.example.ts.net."


def exact_origin(typed: str) -> str:
    """Spelled as a browser sends it."""
    text = typed.strip().lower()
    if "*" in text:
        raise usage(f"The origin {typed!r} has a wildcard.", "Name each address in full.")
    if not text.isascii():
        raise usage(f"The origin {typed!r} has characters outside ASCII.", "Write the name in its xn-- form.")
    if not (found := _ORIGIN.fullmatch(text)) or not 0 < int(found[3] or 1) < 65536:
        raise usage(f"{typed!r} is not an origin.", _EXAMPLE)
    scheme, name, port = found[1], found[2], int(found[3] or _USUAL_PORTS[found[1]])
    if name.startswith("["):
        try:
            name = f"[{ipaddress.IPv6Address(name[1:-1])}]"
        except ValueError:
            raise usage(f"{typed!r} is not an origin.", _EXAMPLE) from None
    if scheme == "http" and not LOOPBACK.fullmatch(name):
        hint = "Put an HTTPS proxy in front, and name its https:// address. Or use an SSH tunnel to 127.0.0.1."
        raise usage(f"The origin {typed!r} is plain HTTP, where anyone on the way could read the sign-in.", hint)
    return f"{scheme}://{name}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{name}:{port}"


def origin_at(host: str, allowed: frozenset[str]) -> str | None:
    """Where a request with this Host header was sent, if that is a place of ours.

    Only a name that the user gave will do: after DNS rebinding, Origin equals Host too.
    """
    if (secure := f"https://{host.lower().removesuffix(':443')}") in allowed:
        return secure
    return f"http://{host}" if LOOPBACK.fullmatch(host) else None
