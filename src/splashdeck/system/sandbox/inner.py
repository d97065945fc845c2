"""Narrows a sandbox from inside it, where bubblewrap cannot always nest, and then becomes the command.

A script of its own, for Linux: `inner.py RULES PROGRAM ARGUMENT…`. It imports little, since every command pays for
its start. Namespaces take away files and the network, and leave a loopback. Where none can be made, Landlock
refuses the files and seccomp the sockets. Either way, Landlock keeps the command from tracing what is outside.

With `hold` it only makes a network, and waits. With `join` a command gets that network; with `only`, and nothing else.
"""

import contextlib
import ctypes
import json
import os
import signal
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE = 1 << 2
_WRITE_FILE, _MAKE_AND_REMOVE, _REFER, _TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
_NEW_USER, _NEW_NET, _NEW_MOUNTS = 0x10000000, 0x40000000, 0x20000
_MOUNT_SETATTR, _READ_ONLY, _BIND_ALL, _RECURSIVE = 442, 1, 0x5000, 0x8000
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _DROP_BOUND = 22, 38, 24
_SET_FLAGS, _UP = 0x8914, 1
_SOCKET_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_IO_URING_SETUP, _X32 = 425, 0x40000000

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def _call(function: str, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := int(getattr(_libc, function)(*words))) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    """0 where this cannot work."""
    if sys.platform == "linux" and os.uname().machine in _SOCKET_CALLS:
        with contextlib.suppress(OSError):
            return _call("syscall", _CREATE_RULESET, None, 0, 1)
    return 0


def _all_but(denied: list[str], folder: str = "/") -> list[str]:
    """Landlock can only allow, so it is given all that lies beside the way to each denied path."""
    if folder in denied:
        return []
    if not any(path.startswith(os.path.join(folder, "")) for path in denied):
        return [folder]
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return [path for entry in entries if not entry.is_symlink() for path in _all_but(denied, entry.path)]
    return []


def _keep_from_files(unreadable: list[str], unwritable: list[str]) -> None:
    if sys.platform != "linux":
        raise NotImplementedError
    version = landlock_version()
    writing = _WRITE_FILE | _MAKE_AND_REMOVE | _REFER * (version >= 2) | _TRUNCATE * (version >= 3)
    handled = struct.pack("QQQ", _READ_FILE | writing, 0, _SIGNALS_AND_ABSTRACT_SOCKETS * (version >= 6))
    rules = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for rights, denied in ((_READ_FILE, unreadable), (writing, [*unreadable, *unwritable])):
        for path in _all_but(denied):
            with contextlib.suppress(OSError), contextlib.ExitStack() as stack:  # what is left out is refused
                stack.callback(os.close, opened := os.open(path, os.O_PATH | os.O_NOFOLLOW))
                allowed = rights if os.path.isdir(path) else rights & (_READ_FILE | _WRITE_FILE | _TRUNCATE)
                _call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", allowed, opened), 0)
    _call("syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)


def _enter_namespaces(kinds: int) -> bool:
    if sys.platform != "linux":
        raise NotImplementedError
    import fcntl

    user, group = os.getuid(), os.getgid()
    try:
        _call("unshare", kinds)
    except OSError:
        return False
    # Root without capabilities may not map itself. It then shows as nobody, and its files are still its own.
    for name, text in (("setgroups", "deny"), ("gid_map", f"{group} {group} 1"), ("uid_map", f"{user} {user} 1")):
        with contextlib.suppress(OSError), open(f"/proc/self/{name}", "w", encoding="ascii") as file:
            file.write(text)
    with contextlib.suppress(OSError):
        fcntl.ioctl(any_socket := _call("socket", 2, 2, 0), _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
        os.close(any_socket)
    return True


def _hold() -> None:
    # With root's capabilities no user namespace is needed, and one would change whose the files seem to be.
    if _enter_namespaces(_NEW_NET) or _enter_namespaces(_NEW_USER | _NEW_NET):
        print(os.stat("/proc/self/ns/net").st_ino, flush=True)
        sys.stdin.buffer.read()


def _join(holder: int, network: int) -> None:
    user, net = (os.open(f"/proc/{holder}/ns/{kind}", os.O_RDONLY) for kind in ("user", "net"))
    if os.fstat(net).st_ino != network:  # another process has its id by now
        raise OSError(0, "the session's network has gone")
    if not os.path.samestat(os.fstat(user), os.stat("/proc/self/ns/user")):
        _call("setns", user, _NEW_USER)
    _call("setns", net, _NEW_NET)


def _cover(unreadable: list[str], unwritable: list[str]) -> bool:
    """Better than Landlock, under which no folder around them takes a new entry."""
    here, attributes = os.getcwd(), struct.pack("QQQQ", _READ_ONLY, 0, 0, 0)
    try:
        for path in map(os.fsencode, filter(os.path.exists, unwritable)):
            _call("mount", path, path, None, _BIND_ALL, None)
            _call("syscall", _MOUNT_SETATTR, -1, path, _RECURSIVE, attributes, len(attributes))
        for path in map(os.fsencode, filter(os.path.exists, unreadable)):
            _call("mount", b"tmpfs", path, b"tmpfs", _READ_ONLY, None)
    except OSError:
        return False
    os.chdir(here)  # or it would stay under the new mounts
    return True


def _refuse_sockets() -> None:
    """All but Unix ones. io_uring could make them too, and so could the calls of another architecture."""
    if sys.platform != "linux":
        raise NotImplementedError
    architecture, socket_call = _SOCKET_CALLS[os.uname().machine]
    load, equals, at_least, give = 0x20, 0x15, 0x35, 0x06
    steps = [
        (load, 0, 0, 4),
        (equals, 0, 7, architecture),
        (load, 0, 0, 0),
        (at_least, 5, 0, _X32),
        (equals, 4, 0, _IO_URING_SETUP),
        (equals, 0, 2, socket_call),
        (load, 0, 0, 16),
        (equals, 0, 1, 1),  # AF_UNIX
        (give, 0, 0, 0x7FFF0000),  # allowed
        (give, 0, 0, 0x00050000 | 101),  # ENETUNREACH
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    _call("prctl", _SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0)


def _narrow(unreadable: list[str], unwritable: list[str], guarded: list[str], *, network: bool, joined: bool) -> None:
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    is_apart = _enter_namespaces(_NEW_MOUNTS if joined else _NEW_USER | _NEW_MOUNTS | _NEW_NET * (not network))
    if not (is_apart or network):
        _refuse_sockets()
    if is_apart and _cover(unreadable, [*unwritable, *guarded]):
        unreadable = unwritable = []
    for capability in range(64):  # those of the new namespace
        with contextlib.suppress(OSError):
            _call("prctl", _DROP_BOUND, capability, 0, 0, 0)
    _keep_from_files(unreadable, unwritable)


def main() -> None:
    if sys.platform != "linux":
        raise NotImplementedError
    rules = json.loads(sys.argv[1])
    if rules.get("hold"):
        _hold()
        return
    try:
        if joined := bool(rules.get("join")):
            _join(*rules["join"])
        if not rules.get("only"):
            _narrow(rules["unreadable"], rules["unwritable"], rules["guarded"], network=rules["network"], joined=joined)
    except OSError as error:
        sys.exit(f"The command was not run, since it could not be confined: {error.strerror}.")
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and the command would inherit that
        signal.signal(number, signal.SIG_DFL)
    os.execv(sys.argv[2], sys.argv[2:])


if __name__ == "__main__":
    main()
