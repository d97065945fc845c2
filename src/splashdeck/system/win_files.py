"""Windows' own calls for files: opening without following a link, locks, and access lists."""

import sys

assert sys.platform == "win32"

import contextlib
import ctypes
import errno
import functools
import msvcrt
import os
from collections.abc import Iterator
from ctypes import byref, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPWSTR
from pathlib import Path

from splashdeck.system.win_api import checked, kernel, last_error

_READ, _WRITE, _WRITE_DATA, _TRAVERSE, _ATTRIBUTES = 0x120089, 0x120116, 0x2, 0x20, 0x80
_WRITE_DAC = 0x40000
_SHARE_ALL, _SHARE_BUT_DELETE = 7, 3
_CREATE_NEW, _OPEN_EXISTING, _OPEN_ALWAYS = 1, 3, 4
_FOLDERS_TOO, _NOT_FOLLOWING = 0x2000000, 0x200000
_REPARSE_POINT, _BASIC_INFO, _TAG_INFO = 0x400, 0, 9
_HAS_NO_TAGS = (1, 50, 87)
"""How FAT and its like refuse the question: an invalid function, not supported, an invalid parameter."""
_TICKS_TO_1970 = 116_444_736 * 10**9
NAMES_ANOTHER = 0x20000000
"""In the tag of a link or a junction. Other reparse points, such as OneDrive's, are files in their own right."""
_AT_ONCE, _EXCLUSIVE, _LOCK_VIOLATION = 1, 2, 33
_OWNER, _DACL, _PROTECTED, _FILE_OBJECT = 1, 4, 0x80000000, 1
_TOKEN_QUERY, _TOKEN_USER, _THIS_PROCESS = 8, 1, -1
_SYSTEM, _ADMINISTRATORS = "S-1-5-18", "S-1-5-32-544"


class _Overlapped(ctypes.Structure):
    _fields_ = (("status", c_void_p), ("count", c_void_p), ("offset", ctypes.c_uint64), ("event", HANDLE))


class _Security(ctypes.Structure):
    _fields_ = (("size", DWORD), ("descriptor", c_void_p), ("inherited", BOOL))


_security = ctypes.WinDLL("advapi32", use_last_error=True)
kernel.CreateFileW.argtypes = (LPCWSTR, DWORD, DWORD, c_void_p, DWORD, DWORD, HANDLE)
kernel.CreateFileW.restype = ctypes.c_ssize_t


def open_file(path: Path, flags: int, *, private: bool = False) -> int:
    """As `os.open` with O_NOFOLLOW. As elsewhere, the file can be renamed or removed while it is open."""
    access = _WRITE if flags & os.O_WRONLY else _READ | _WRITE if flags & os.O_RDWR else _READ
    access &= ~_WRITE_DATA if flags & os.O_APPEND else access  # so that a child which inherits it appends too
    how = _CREATE_NEW if flags & os.O_EXCL else _OPEN_ALWAYS if flags & os.O_CREAT else _OPEN_EXISTING
    with contextlib.ExitStack() as undo:
        rules = _owner_only(folder=False) if private else None
        handle = _create(path, access | _ATTRIBUTES | (_WRITE_DAC if private else 0), _SHARE_ALL, how, rules)
        undo.callback(kernel.CloseHandle, HANDLE(handle))
        if (tag := _tag_of(handle)) and (private or tag & NAMES_ANOTHER):
            raise _a_link(path)
        if tag:  # its content comes from a driver, which the first opening went past
            with _closing(_create(path, _TRAVERSE, _SHARE_BUT_DELETE, _OPEN_EXISTING)):
                return os.open(path, flags | os.O_BINARY)
        if rules:
            _restrict(handle, path, rules)
        descriptor = msvcrt.open_osfhandle(handle, flags & os.O_APPEND | os.O_NOINHERIT)
        undo.pop_all()
        undo.callback(os.close, descriptor)
        if flags & os.O_TRUNC:
            os.ftruncate(descriptor, 0)
        undo.pop_all()
    return descriptor


@contextlib.contextmanager
def pinned(folder: Path) -> Iterator[int]:
    """The handle of a folder that is no link. Meanwhile nobody can rename or remove it."""
    with _closing(_create(folder, _TRAVERSE | _ATTRIBUTES, _SHARE_BUT_DELETE, _OPEN_EXISTING)) as handle:
        if _tag_of(handle) & NAMES_ANOTHER:
            raise _a_link(folder)
        yield handle


def require_within(descriptor: int, folder: int) -> None:
    """An empty folder can be made a junction even while it is pinned."""
    if (path := _path_of(msvcrt.get_osfhandle(descriptor))).parent != _path_of(folder):
        raise _a_link(path)


def make_private(folder: Path) -> None:
    with _closing(_create(folder, _READ | _WRITE_DAC, _SHARE_ALL, _OPEN_EXISTING)) as handle:
        if _tag_of(handle):
            raise _a_link(folder)
        _restrict(handle, folder, _owner_only(folder=True))


def changed_ns(path: Path) -> int:
    with _closing(_create(path, _ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING)) as handle:
        times = (ctypes.c_int64 * 5)()
        checked(kernel.GetFileInformationByHandleEx(HANDLE(handle), _BASIC_INFO, times, ctypes.sizeof(times)))
    return int(times[3] - _TICKS_TO_1970) * 100


def lock_byte(descriptor: int, offset: int, *, shared: bool, wait: bool) -> bool:
    flags = (0 if shared else _EXCLUSIVE) | (0 if wait else _AT_ONCE)
    place = _Overlapped(offset=offset)
    if kernel.LockFileEx(HANDLE(msvcrt.get_osfhandle(descriptor)), flags, 0, 1, 0, byref(place)):
        return True
    if ctypes.get_last_error() != _LOCK_VIOLATION:
        raise last_error()
    return False


def _create(path: Path, access: int, share: int, how: int, rules: c_void_p | None = None) -> int:
    given = byref(_Security(ctypes.sizeof(_Security), rules, False)) if rules else None
    handle: int = kernel.CreateFileW(str(path), access, share, given, how, _FOLDERS_TOO | _NOT_FOLLOWING, None)
    if handle == -1:
        error = last_error()
        error.filename = str(path)
        raise error
    return handle


@contextlib.contextmanager
def _closing(handle: int) -> Iterator[int]:
    try:
        yield handle
    finally:
        kernel.CloseHandle(HANDLE(handle))


def _tag_of(handle: int) -> int:
    facts = (DWORD * 2)()
    is_told = kernel.GetFileInformationByHandleEx(HANDLE(handle), _TAG_INFO, facts, ctypes.sizeof(facts))
    if not is_told and ctypes.get_last_error() not in _HAS_NO_TAGS:
        raise last_error()
    return int(facts[1]) if facts[0] & _REPARSE_POINT else 0


def _path_of(handle: int) -> Path:
    text = ctypes.create_unicode_buffer(1 << 15)
    checked(kernel.GetFinalPathNameByHandleW(HANDLE(handle), text, len(text), 0))
    return Path(text.value)


def _a_link(path: Path) -> OSError:
    return OSError(errno.ELOOP, "it is a link, a junction or another reparse point", str(path))


def _restrict(handle: int, path: Path, rules: c_void_p) -> None:
    owner, present = c_void_p(), c_void_p()
    wanted = _OWNER | _DACL
    if code := _security.GetSecurityInfo(
        HANDLE(handle), _FILE_OBJECT, wanted, byref(owner), None, None, None, byref(present)
    ):
        raise ctypes.WinError(code)
    try:
        # An owner can always let themselves back in. On a disk with no access lists, that is everyone.
        if not owner or _sid_text(owner) not in (_user(), _SYSTEM, _ADMINISTRATORS):
            raise PermissionError(errno.EPERM, "it is another user's, or its disk keeps no access lists", str(path))
        # Setting a folder's list goes through all that it holds.
        if _list_text(present).replace("D:PAI", "D:P") == _list_text(rules):
            return
    finally:
        kernel.LocalFree(present)
    entries = c_void_p()
    checked(_security.GetSecurityDescriptorDacl(rules, byref(BOOL()), byref(entries), byref(BOOL())))
    if code := _security.SetSecurityInfo(
        HANDLE(handle), _FILE_OBJECT, DWORD(_DACL | _PROTECTED), None, None, entries, None
    ):
        raise ctypes.WinError(code)


@functools.cache
def _owner_only(*, folder: bool) -> c_void_p:
    """Protected, so that nothing is inherited from above. What is made in a folder inherits it."""
    text, rules = f"D:P(A;{'OICI' if folder else ''};FA;;;{_user()})", c_void_p()
    checked(_security.ConvertStringSecurityDescriptorToSecurityDescriptorW(text, 1, byref(rules), None))
    return rules


@functools.cache
def _user() -> str:
    token, facts = HANDLE(), (c_void_p * 32)()
    checked(_security.OpenProcessToken(HANDLE(_THIS_PROCESS), _TOKEN_QUERY, byref(token)))
    with _closing(token.value or 0):
        checked(_security.GetTokenInformation(token, _TOKEN_USER, facts, ctypes.sizeof(facts), byref(DWORD())))
    return _sid_text(c_void_p(facts[0]))


def _sid_text(sid: c_void_p) -> str:
    checked(_security.ConvertSidToStringSidW(sid, byref(text := LPWSTR())))
    return _taken(text)


def _list_text(rules: c_void_p) -> str:
    text = LPWSTR()
    checked(_security.ConvertSecurityDescriptorToStringSecurityDescriptorW(rules, 1, _DACL, byref(text), None))
    return _taken(text)


def _taken(text: LPWSTR) -> str:
    value = text.value or ""
    kernel.LocalFree(text)
    return value
