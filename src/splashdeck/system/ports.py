"""Finds ports for development servers."""

import errno
import random
import socket
from collections.abc import Collection, Mapping

# Below every system's ephemeral range, from which an outgoing connection could take the port at any moment.
PORTS = range(20000, 30000)
_ADDRESSES = (
    (socket.AF_INET, "127.0.0.1"),
    (socket.AF_INET6, "::1"),
)


def free_port(taken: Collection[int | None]) -> int | None:
    """One that nothing uses now. By chance, so that two daemons seldom choose alike."""
    start = random.randrange(len(PORTS))
    return next((port for port in (*PORTS[start:], *PORTS[:start]) if port not in taken and _is_free(port)), None)


def with_port(env: Mapping[str, str], port: int | None) -> dict[str, str]:
    return {**env, "PORT": str(port), "SPLASHDECK_PORT": str(port)} if port else dict(env)


def _is_free(port: int) -> bool:
    for family, host in _ADDRESSES:
        try:
            with socket.socket(family) as probe:
                probe.bind((host, port))
        except OSError as error:
            # Any other error says that the machine lacks this kind of address. Windows denies the ports it reserves.
            if error.errno == errno.EADDRINUSE or isinstance(error, PermissionError):
                return False
    return True
