"""Expected failures. Each names its cause and, where there is one, the way out."""

from typing import Literal

from splashdeck.model.base import Record

ProblemKind = Literal["failed", "usage", "blocked", "refused"]
Remedy = Literal["choose_provider", "hand_off", "mend_file", "restore", "skip_hooks", "start_fresh"]


class Problem(Record, frozen=True):
    kind: ProblemKind
    message: str
    hint: str = ""
    detail: str = ""
    """Output of another program that helps to explain it."""
    remedy: Remedy | None = None
    """The way out that the hint tells of, where a face has a control for it. No face goes by a hint's words."""


class DeckError(Exception):
    """Carries a `Problem` up the stack and across the API."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def failed(message: str, hint: str = "", detail: str = "", *, remedy: Remedy | None = None) -> DeckError:
    """An agent, git or Splashdeck itself could not do its job."""
    return DeckError(Problem("failed", message, hint, detail, remedy))


def usage(message: str, hint: str = "", detail: str = "", *, remedy: Remedy | None = None) -> DeckError:
    """The request or the configuration is wrong."""
    return DeckError(Problem("usage", message, hint, detail, remedy))


def blocked(message: str, hint: str = "", detail: str = "", *, remedy: Remedy | None = None) -> DeckError:
    """Something that only the user can supply is missing: a program, a sign-in, a permission."""
    return DeckError(Problem("blocked", message, hint, detail, remedy))


def refused(message: str, hint: str = "", detail: str = "") -> DeckError:
    """A landing was not made, and nothing changed."""
    return DeckError(Problem("refused", message, hint, detail))


def version_mismatch(daemon: str, client: str) -> DeckError:
    hint = "Run `splashdeck stop` when its work is done, then try again. In a browser, reload the page."
    return usage(f"The daemon is Splashdeck {daemon}, and this is {client}.", hint)
