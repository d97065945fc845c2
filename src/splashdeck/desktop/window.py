"""The window itself, through pywebview: Qt on Linux, WebKit on macOS, and WebView2 on Windows."""

import contextlib
import os
import queue
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import webview
import webview.util

from splashdeck.desktop import NAME, icon, placement, visits
from splashdeck.desktop.bridge import Bridge, ChooseFolder, Message, log
from splashdeck.desktop.placement import Box, Tracker
from splashdeck.desktop.visits import Visit, origin_of
from splashdeck.model.problems import DeckError
from splashdeck.system.desktop import open_aside, window_engine
from splashdeck.system.lifetime import take_input
from splashdeck.system.notifications import notifier
from splashdeck.system.paths import DataFolder, existing_folder

_LOOK_SECONDS = 0.25


def _aside(work: Callable[..., object], *arguments: object) -> None:
    """pywebview's calls wait for the interface's thread, which may have ended."""
    threading.Thread(target=work, args=arguments, daemon=True).start()


class _Links(webbrowser.BaseBrowser):
    """pywebview hands every link that wants a new window to `webbrowser`, whatever its scheme."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge

    def open(self, url: str, new: int = 0, autoraise: bool = True) -> bool:
        self._bridge.open(url)
        return True


class Window:
    def __init__(self, data: DataFolder, visit: Visit) -> None:
        self._data = data
        self._env = dict(os.environ)
        self._engine = window_engine()
        self._notifier = notifier(NAME, icon("png"))
        self._bridge = Bridge(self, self._notifier, data.window.root / "storage.json", origin_of(visit.link))
        self._messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._place_file = data.window.root / "place.json"
        self._profile = data.window.root / "browser"
        # Before a backend is imported, since each takes these by name.
        webview.util.inject_pywebview, webview.util.js_bridge_call = self._loaded, self._received
        webbrowser.register("splashdeck", None, _Links(self._bridge), preferred=True)
        webview.settings.update(ALLOW_DOWNLOADS=True, ALLOW_FILE_URLS=False)
        if self._engine == "qt":
            from splashdeck.desktop import qt

            qt.prepare(self._profile)
        screens = self._screens()
        if webview.renderer == "mshtml":
            sys.exit("The WebView2 Runtime is missing.")
        place = placement.fitted(placement.read(self._place_file), screens)
        self._tracker = Tracker(place)
        self._window: Any = webview.create_window(
            NAME,
            visit.link,
            x=place.box.x - screens[0].x,
            y=place.box.y - screens[0].y,
            width=place.box.width,
            height=place.box.height,
            maximized=place.maximised,
            min_size=placement.SMALLEST,
        )
        events = self._window.events
        events.moved += self._tracker.moved
        events.resized += self._tracker.resized
        events.maximized += self._tracker.maximised
        events.minimized += self._tracker.minimised
        events.restored += self._tracker.restored
        events.closing += self._closing
        if self._engine == "qt":
            events.before_show += lambda: qt.complete(self._window.native, self._bridge)

    def show(self) -> None:
        """Until it is closed."""
        _aside(self._leave_with_command, take_input())
        _aside(self._serve_page)
        _aside(self._serve_launches)
        picture = icon({"qt": "png", "cocoa": "icns", "edgechromium": "ico"}[self._engine])
        webview.start(private_mode=False, storage_path=str(self._profile), icon=str(picture))

    def run(self, script: str) -> None:
        # Not `run_js`, which waits for an event that each `load_url` clears.
        _aside(self._window.gui.evaluate_js, script, self._window.uid, False)

    def load(self, url: str) -> None:
        _aside(self._window.load_url, url)

    def browse(self, url: str) -> None:
        _aside(open_aside(url, self._env).wait)

    def choose_folder(self, start: str) -> str | None:
        folder = Path.home()
        for typed in (str(Path(start).parent), start):  # its last part may be half typed
            with contextlib.suppress(DeckError):
                folder = existing_folder(typed)
        chosen = self._window.create_file_dialog(webview.FileDialog.FOLDER, str(folder))
        return str(chosen[0]) if chosen else None

    def entitle(self, title: str) -> None:
        self._window.set_title(title or NAME)

    def come_forward(self) -> None:
        if self._engine == "qt":
            from splashdeck.desktop import qt

            qt.come_forward(self._window.native)
            return
        if self._tracker.is_minimised:
            self._window.restore()
        self._window.show()

    def _screens(self) -> list[Box]:
        found = [Box(one.x, one.y, one.width, one.height) for one in webview.screens]
        if self._engine == "cocoa":  # its screens count upwards, and its windows downwards
            return [Box(one.x, found[0].height - one.y - one.height, one.width, one.height) for one in found]
        # Qt names the main screen first. On Windows it is the one at the origin.
        return found if self._engine == "qt" else sorted(found, key=lambda one: (one.x, one.y) != (0, 0))

    def _loaded(self, renderer: str, window: object) -> None:
        self._window.events.loaded.set()
        self.run(self._bridge.script(renderer))

    def _received(self, window: object, key: object, fields: object, id: object) -> None:
        match message := self._bridge.read(key, fields):
            case None:
                pass
            case ChooseFolder():  # the others go on while the user chooses
                _aside(self._bridge.handle, message)
            case _:
                self._messages.put(message)

    def _serve_page(self) -> None:
        while True:
            try:
                self._bridge.handle(self._messages.get())
            except Exception:
                log.exception("The window could not do what the page asked.")

    def _serve_launches(self) -> None:
        self._window.events.shown.wait()
        # A visit that comes as the window closes is left for the next one.
        while not self._closed.wait(_LOOK_SECONDS):
            if visit := visits.take(self._data):
                shown = self._window.gui.get_current_url(self._window.uid) or ""
                self._bridge.origin = origin_of(visit.link)
                if visit.has_project or not self._bridge.is_home(shown) or urlsplit(shown).path == "/login":
                    self.load(visit.link)
                self.come_forward()

    def _leave_with_command(self, tie: int) -> None:
        os.read(tie, 1)
        self._window.destroy()

    def _closing(self) -> None:
        self._closed.set()
        self._tracker.save(self._place_file)
        self._notifier.close()
