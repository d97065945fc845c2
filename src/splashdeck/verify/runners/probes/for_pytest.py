"""A plugin for pytest. It is registered by hand and not by name, so no option turns it off."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

from .assertions import disarmed
from .body import RAISED, Body
from .journal import FOLDER, Journal

_RANKS = ("", "passed", "skipped", "failed")


def attach(config: Any) -> None:
    """`config` is the module `_pytest.config`."""
    consider_env = config.PytestPluginManager.consider_env

    def with_plugins(manager: Any) -> None:
        if FOLDER in os.environ:
            manager.register(_marked(Recorder, config.hookimpl)(Journal("pytest")), "splashdeck-recorder")
        if manager.has_plugin("splashdeck-recorder") or "PYTEST_XDIST_WORKER" in os.environ:
            manager.register(_marked(Witness, config.hookimpl)(), "splashdeck-witness")
        consider_env(manager)

    config.PytestPluginManager.consider_env = with_plugins


def _marked(plugin: Any, hookimpl: Any) -> Any:
    for name, hook in vars(plugin).items():
        if name.startswith("pytest_"):
            hookimpl(tryfirst=True, optionalhook=True, hookwrapper=name in plugin.WRAPPERS)(hook)
    return plugin


class Witness:
    """Beside the test, perhaps in a worker of xdist. What it saw travels with the report."""

    WRAPPERS = ("pytest_runtest_call", "pytest_runtest_makereport")

    def __init__(self) -> None:
        self._fault = ""

    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        # Other kinds of item have their own ways to run a test.
        plain = type(item).__module__ in ("_pytest.python", "_pytest.unittest")
        body = Body(item.obj if plain else None, must_run=True)
        yield
        self._fault = body.fault() or (disarmed() if type(item).__module__ == "_pytest.unittest" else "")

    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        raised, fault, self._fault = call.excinfo, self._fault, ""
        made = yield
        if not made.excinfo:
            made.get_result().splashdeck_fault = RAISED if raised else fault


class Recorder:
    WRAPPERS = ("pytest_load_initial_conftests",)

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._root = ""
        self._whole = True
        self._running: dict[tuple[str, object], tuple[str, str]] = {}

    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        self._root = str(getattr(early_config, "rootpath", None) or early_config.rootdir)
        early_config.add_cleanup(lambda: self._journal.close(whole=self._whole))
        loaded = yield
        if loaded.excinfo:
            error, self._whole = loaded.excinfo[1], False
            file = str(getattr(error, "path", None) or "conftest.py")
            self._journal.case(file, "failed", file, f"{type(error).__name__}: {error}", loads=True)

    def pytest_configure(self, config: Any) -> None:
        # The run fails all the same, but one file that cannot be imported does not hide the results of the others.
        config.option.continue_on_collection_errors = True

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            id, file = self._named(report.nodeid)
            self._journal.case(id, report.outcome, file, _message(report), loads=True)

    def pytest_collection_finish(self, session: Any) -> None:
        self.pytest_xdist_node_collection_finished([item.nodeid for item in session.items])

    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        for id in ids:
            self._journal.expect(self._named(id)[0])

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._journal.begin(*self._named(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        key = (report.nodeid, getattr(report, "node", None))
        so_far = self._running.pop(key, ("", ""))
        if report.outcome not in _RANKS:  # it will be tried again
            return
        fault = report.passed and getattr(report, "splashdeck_fault", "")
        if fault or report.failed:
            now = ("failed", fault or _message(report))
        elif hasattr(report, "context") or (report.passed and report.when != "call"):  # a subtest, or a fixture
            now = so_far
        else:
            now = (report.outcome, _message(report))
        outcome, message = max(so_far, now, key=lambda result: _RANKS.index(result[0]))
        if report.when in ("setup", "call"):
            self._running[key] = (outcome, message)
        elif outcome:
            id, file = self._named(report.nodeid)
            self._journal.case(id, outcome, file, message)

    def pytest_keyboard_interrupt(self) -> None:
        self._whole = False

    def pytest_internalerror(self) -> None:
        self._whole = False

    def _named(self, nodeid: str) -> tuple[str, str]:
        """A node's id begins at pytest's root folder, which a new settings file can move."""
        path, separator, name = nodeid.partition("::")
        file = os.path.normpath(os.path.join(self._root, path))
        return file + separator + name, file


def _message(report: Any) -> str:
    told = report.longrepr
    if report.passed:
        return ""
    if hasattr(report, "wasxfail"):
        return f"Expected to fail. {report.wasxfail}"
    if isinstance(told, (tuple, list)):
        return str(told[-1])
    if getattr(told, "reprcrash", None):
        return str(told.reprcrash.message)
    lines = str(told).splitlines()
    return "\n".join([line[1:].strip() for line in lines if line.startswith("E  ")] or lines)
