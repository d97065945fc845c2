"""Listens to the text runner of unittest, which `python -m unittest`, `unittest.main()` and Django all use."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import Any

from .assertions import disarmed
from .body import Body
from .journal import FOLDER, Journal


def attach(main: Any) -> None:
    """`main` is the module `unittest.main`."""
    program, runner = main.TestProgram, main.runner.TextTestRunner
    load, run = program.parseArgs, runner.run

    def loading(self: Any, *arguments: Any) -> None:
        """This imports the code under test, which may end the process."""
        journal, whole = Journal("unittest") if FOLDER in os.environ else None, False
        try:
            load(self, *arguments)
            whole = True
        finally:
            if journal:
                journal.close(whole=whole)

    def running(self: Any, test: Any) -> Any:
        if FOLDER not in os.environ:
            return run(self, test)
        journal, make, whole = Journal("unittest"), self._makeResult, False
        recorder = Recorder(journal, list(_leaves(test)))
        self._makeResult = lambda: recorder.listening_to(make())
        try:
            result = run(self, test)
            whole = True
            return result
        finally:
            self._makeResult = make
            journal.close(whole=whole)

    program.parseArgs, runner.run = loading, running


def _leaves(suite: Any) -> Iterator[tuple[str, str, str]]:
    if hasattr(suite, "id"):
        yield (*_named(suite), f"{type(suite).__module__}.{type(suite).__qualname__}")
    elif hasattr(suite, "__iter__"):
        for test in suite:
            yield from _leaves(test)


def _named(test: Any) -> tuple[str, str]:
    module = type(test).__module__
    if module.startswith("unittest."):  # stands for a module that was not loaded, or for a fixture
        return test.id(), ""
    if module == "doctest":
        return test.id(), os.path.abspath(test._dt_test.filename or "/")
    file = os.path.abspath(getattr(sys.modules.get(module), "__file__", None) or module)
    return f"{file}::{test.id().replace(f'{module}.', '', 1).replace('.', '::', 1)}", file


def _message(error: Any) -> str:
    text = str(error[1])
    # The loader puts a whole traceback in its error.
    return text.strip().splitlines()[-1] if text.startswith("Failed to import") else f"{error[0].__name__}: {text}"


class Recorder:
    def __init__(self, journal: Journal, tests: list[tuple[str, str, str]]) -> None:
        self._journal = journal
        self._tests = tests
        self._body: Body | None = None
        self._result = ("", "")
        for id, _, _ in tests:
            journal.expect(id)

    def listening_to(self, result: Any) -> Any:
        def listen(name: str, listener: Any) -> None:
            own = getattr(result, name)
            setattr(result, name, lambda *told: (listener(*told), own(*told))[1])

        listen("startTest", self._start)
        listen("stopTest", self._stop)
        listen("addSuccess", lambda test: self._note(test, "passed", ""))
        listen("addError", lambda test, error: self._note(test, "failed", _message(error)))
        listen("addFailure", lambda test, error: self._note(test, "failed", _message(error)))
        listen("addSubTest", self._note_part)
        listen("addSkip", lambda test, reason: self._note(test, "skipped", str(reason)))
        listen("addExpectedFailure", lambda test, error: self._note(test, "skipped", "Expected to fail."))
        listen("addUnexpectedSuccess", lambda test: self._note(test, "failed", "Expected to fail, but passed."))
        return result

    def _start(self, test: Any) -> None:
        self._journal.begin(*_named(test))
        self._result = ("", "")
        # Django's parallel runner replays here what happened in other processes.
        replayed = sys._getframe(2).f_globals.get("__name__") == "django.test.runner"
        self._body = Body(getattr(test, getattr(test, "_testMethodName", ""), None), must_run=not replayed)

    def _note(self, test: Any, outcome: str, message: str) -> None:
        if self._body:
            if self._result[0] != "failed":
                self._result = (outcome, message)
            return
        # Outside any test: `setUpClass (module.Class)` or the like, or a test that is skipped without a start.
        fixture, _, owner = test.id().rstrip(")").partition(" (")
        held = [(id, file) for id, file, kind in self._tests if f"{kind}.".startswith(f"{owner}.")]
        for id, file in held if held and fixture.startswith("setUp") else [_named(test)]:
            self._journal.case(id, outcome, file, message, loads=not file)

    def _note_part(self, test: Any, part: Any, error: Any) -> None:
        if error:
            self._note(test, "failed", _message(error))

    def _stop(self, test: Any) -> None:
        body, self._body = self._body, None
        fault = (body.fault() or disarmed()) if body else ""
        outcome, message = ("failed", fault) if fault and self._result[0] == "passed" else self._result
        if body and outcome:
            id, file = _named(test)
            self._journal.case(id, outcome, file, message, loads=id.startswith("unittest.loader."))
