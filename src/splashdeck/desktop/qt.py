"""What pywebview leaves undone, or does unsafely, with Qt."""

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile, QWebEngineProfileBuilder, QWebEngineSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from splashdeck.desktop import NAME
from splashdeck.desktop.bridge import Bridge


def prepare(storage: Path) -> None:
    """pywebview adds flags that turn Chromium's sandbox off on some distributions, and grant the microphone."""
    import webview.util

    webview.util.environ_append = lambda *words: None
    os.environ["PYWEBVIEW_GUI"], os.environ["QT_API"] = "qt", "pyside6"
    import webview.platforms.qt

    # It chose ~/.pywebview as it was imported. There a confined agent could read the window's sign-in.
    vars(webview.platforms.qt).update(
        _profile_storage_path=str(storage), QWebEngineProfile=lambda name: _profile(name, storage)
    )
    # By these names the desktop matches the window with its launcher entry.
    QApplication.setApplicationName("splashdeck")
    QApplication.setDesktopFileName("splashdeck")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DisableShaderDiskCache)  # outside the data folder
    QApplication(["splashdeck"])


def _profile(name: str, storage: Path) -> Any:
    """The plain constructor makes folders in the home before it can be told of another place."""
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(storage))
    builder.setCachePath(str(storage / "cache"))
    builder.setHttpCacheType(QWebEngineProfile.HttpCacheType.MemoryHttpCache)
    return builder.createProfile(name)


def _text(url: Any) -> str:
    return bytes(url.toEncoded().data()).decode()


def complete(window: Any, bridge: Bridge) -> None:
    """On the interface's thread, before the window shows."""
    view, page = window.webview, window.webview.page()
    page.settings().setAttribute(QWebEngineSettings.WebAttribute.JavascriptCanAccessClipboard, True)
    page.featurePermissionRequested.disconnect()
    page.permissionRequested.connect(lambda permission: permission.deny())

    def navigate(request: Any) -> None:
        if not bridge.is_home(url := _text(request.url())):
            request.reject()
            bridge.open(url)

    def download(request: Any) -> None:
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        start = Path(folder if Path(folder).is_dir() else Path.home(), Path(request.downloadFileName()).name)
        if not (chosen := QFileDialog.getSaveFileName(window, "Save", str(start))[0]):
            request.cancel()
            return
        request.setDownloadDirectory(str(Path(chosen).parent))
        request.setDownloadFileName(Path(chosen).name)
        request.isFinishedChanged.connect(lambda: tell_failure(request, chosen))
        request.accept()

    def tell_failure(request: Any, path: str) -> None:
        if request.state() == request.DownloadState.DownloadInterrupted:
            text = f"{path} was not saved: {request.interruptReasonString()}."
            box = QMessageBox(QMessageBox.Icon.Warning, NAME, text, parent=window)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.open()

    def offer_menu(point: Any) -> None:
        asked, action = view.lastContextMenuRequest(), QWebEnginePage.WebAction
        if asked.isContentEditable():
            actions = [action.Undo, action.Redo, action.Cut, action.Copy, action.Paste, action.SelectAll]
        else:
            actions = [action.Copy] if asked.selectedText() else [action.Back, action.Forward, action.Reload]
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(
            [page.action(one) for one in actions + [action.CopyLinkToClipboard] * asked.linkUrl().isValid()]
        )
        menu.popup(view.mapToGlobal(point))

    page.navigationRequested.connect(navigate)
    # pywebview would give each new window to a hidden page, which stays alive.
    page.nav_handler.deleteLater()
    page.nav_handler = None
    page.newWindowRequested.connect(lambda request: bridge.open(_text(request.requestedUrl())))
    window.profile.downloadRequested.disconnect()
    window.profile.downloadRequested.connect(download)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(offer_menu)

    def leave(status: Any, code: int) -> None:
        if status != QWebEnginePage.RenderProcessTerminationStatus.NormalTerminationStatus:
            print(f"The process that draws the page has ended, with code {code}.", flush=True)
            os._exit(1)

    page.renderProcessTerminated.connect(leave)


def come_forward(window: Any) -> None:
    """From any thread. pywebview's `restore` would undo maximising too."""

    def come() -> None:
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()

    QTimer.singleShot(0, window, come)
