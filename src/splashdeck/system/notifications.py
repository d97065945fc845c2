"""The system's own notifications. Their words are only ever data."""

import asyncio
import contextlib
import html
import logging
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from splashdeck.system.display import one_line, plain

log = logging.getLogger(__name__)
_SECONDS = 5


class Notifier:
    def __init__(self, name: str, icon: Path) -> None:
        self._name = name
        self._icon = icon

    def show(self, id: str, title: str, body: str, on_click: Callable[[], None]) -> bool:
        """False if the system shows none."""
        raise NotImplementedError

    def withdraw(self, id: str) -> None:
        """Where the system can."""

    def close(self) -> None:
        """Withdraws those whose click nobody would hear."""

    def alert(self, title: str, body: str) -> bool:
        """An error, for a user with no terminal. It outlasts this process, or holds it until it is read."""
        return self.show("alert", title, body, lambda: None)


class Freedesktop(Notifier):
    def __init__(self, name: str, icon: Path) -> None:
        super().__init__(name, icon)
        self._router: Any = None
        self._shown: dict[int, tuple[str, Callable[[], None]]] = {}

    def show(self, id: str, title: str, body: str, on_click: Callable[[], None]) -> bool:
        try:
            # A title is never markup. A body is, for most servers.
            text = html.escape(plain(body), False) if "body-markup" in self._call("GetCapabilities")[0] else plain(body)
            hints = {"desktop-entry": ("s", self._name.lower()), "suppress-sound": ("b", True)}
            if id == "alert":
                hints["urgency"] = ("y", 2)
            actions = [] if id == "alert" else ["default", "Open"]
            words = (self._name, 0, str(self._icon), one_line(title), text, actions, hints, -1)
            self._shown[self._call("Notify", "susssasa{sv}i", *words)[0]] = id, on_click
        except ConnectionError as error:
            log.info("No notification was shown: %s", error)
            return False
        return True

    def withdraw(self, id: str) -> None:
        for number, (shown, _) in list(self._shown.items()):
            if shown == id:
                self._shown.pop(number, None)
                with contextlib.suppress(ConnectionError):
                    self._call("CloseNotification", "u", number)

    def close(self) -> None:
        for id, _ in list(self._shown.values()):
            self.withdraw(id)
        if router := self._router:
            self._router = None
            router.close()
            router.conn.close()

    def _call(self, method: str, signature: str | None = None, *arguments: object) -> Any:
        from jeepney import DBusAddress, DBusErrorResponse, new_method_call
        from jeepney.io.common import RouterClosed
        from jeepney.wrappers import unwrap_msg

        name = "org.freedesktop.Notifications"
        call = new_method_call(DBusAddress("/org/freedesktop/Notifications", name, name), method, signature, arguments)
        try:
            self._router = self._router or self._connect(name)
            return unwrap_msg(self._router.send_and_get_reply(call, timeout=_SECONDS))
        except (KeyError, OSError, RuntimeError, ValueError, RouterClosed, DBusErrorResponse) as error:
            raise ConnectionError(repr(error)) from None

    def _connect(self, name: str) -> Any:
        from jeepney import MatchRule, message_bus
        from jeepney.io.threading import DBusRouter, open_dbus_connection

        router, clicks = DBusRouter(open_dbus_connection()), queue.Queue[Any]()
        rule = MatchRule(type="signal", interface=name, member="ActionInvoked")
        router.filter(rule, queue=clicks)
        router.send_and_get_reply(message_bus.AddMatch(rule), timeout=_SECONDS)

        def listen() -> None:
            while True:
                if shown := self._shown.get(clicks.get().body[0]):
                    shown[1]()

        threading.Thread(target=listen, daemon=True).start()
        return router


class AppleScript(Notifier):
    """Only a signed application can hear a click, or take a notification back."""

    def show(self, id: str, title: str, body: str, on_click: Callable[[], None]) -> bool:
        return self._run("display notification (item 3 of words_) with title (item 2 of words_)", title, body)

    def alert(self, title: str, body: str) -> bool:
        return self._run("display alert (item 2 of words_) message (item 3 of words_) as critical", title, body)

    def _run(self, line: str, title: str, body: str) -> bool:
        script = ("-e", "on run words_", "-e", line, "-e", "end run")
        # The name goes first, so that no title is taken for an option.
        command = ["/usr/bin/osascript", *script, self._name, one_line(title), plain(body)]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


class Toasts(Notifier):
    def __init__(self, name: str, icon: Path) -> None:
        super().__init__(name, icon)
        self._toasts: Any = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def show(self, id: str, title: str, body: str, on_click: Callable[[], None]) -> bool:
        from desktop_notifier import DesktopNotifier, Icon, Notification

        self._toasts = self._toasts or DesktopNotifier(self._name, Icon(path=self._icon))
        toast = Notification(one_line(title), plain(body), identifier=id, on_clicked=on_click)
        asyncio.run_coroutine_threadsafe(self._toasts.send_notification(toast), self._loop).result(_SECONDS)
        return True

    def withdraw(self, id: str) -> None:
        if self._toasts:
            asyncio.run_coroutine_threadsafe(self._toasts.clear(id), self._loop)

    def close(self) -> None:
        if self._toasts:
            asyncio.run_coroutine_threadsafe(self._toasts.clear_all(), self._loop).result(_SECONDS)

    def alert(self, title: str, body: str) -> bool:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, plain(f"{title}\n\n{body}"), self._name, 0x10)
        return True


def notifier(name: str, icon: Path) -> Notifier:
    return {"darwin": AppleScript, "win32": Toasts}.get(sys.platform, Freedesktop)(name, icon)
