"""Why a link failed, and the way out. Only a problem of the kind `failed` may pass without the user."""

import shlex

from splashdeck import __version__
from splashdeck.model.problems import DeckError, Problem, blocked, failed, usage
from splashdeck.system.processes import describe_exit

_SSH_ITSELF = 255
_TEXT_CHARS = 2000


class Failures:
    def __init__(self, name: str, target: str) -> None:
        self._name = name
        self._by_hand = f"`ssh {shlex.quote(target)}`"

    def of_script(self, word: str, version: str, errors: str) -> DeckError:
        if word == "version":
            message = f"{self._name} has Splashdeck {version}, and this machine has {__version__}."
            return usage(message, "Both need the same version. Run `splashdeck update` on the one that is behind.")
        way = f"name it with --command, or as `command` under [hosts.{self._name}] in config.toml."
        if word == "missing":
            return blocked(f"Splashdeck was not found on {self._name}.", f"Install it there, or {way}")
        return blocked(f"The command for Splashdeck does not work on {self._name}.", f"Mend it there, or {way}", errors)

    def of_ssh(self, code: int, errors: str) -> DeckError:
        """It ended before the bridge began."""
        name, by_hand = self._name, self._by_hand
        if code != _SSH_ITSELF and code >= 0:
            hint = f"Check that {by_hand} gives a shell there, with /bin/sh, and that no login script reads its input."
            return blocked(f"The login on {name} {describe_exit(code)} before Splashdeck began.", hint, errors)
        if "IDENTIFICATION HAS CHANGED" in errors or "REVOKED HOST KEY" in errors:
            hint = f"Someone may be posing as it. If you know why it changed, run {by_hand} and do as it says."
            return blocked(f"The host key of {name} has changed.", hint, errors)
        if "Host key verification failed" in errors:
            hint = f"Run {by_hand} once, check the fingerprint that it shows, and accept it."
            return blocked(f"The host key of {name} is not known yet.", hint)
        if "Permission denied (" in errors or "Too many authentication failures" in errors:
            hint = (
                "Give it your key with `ssh-copy-id`, and unlock a key that has a passphrase with `ssh-add`. "
                "For a password or a second factor, set `ControlMaster auto`, `ControlPath ~/.ssh/%C` and "
                f"`ControlPersist yes` for it in ~/.ssh/config, and sign in once with {by_hand}."
            )
            message = f"{name} did not let ssh in, and nobody can type a password or a passphrase here."
            return blocked(message, hint, errors)
        if "bad configuration option" in errors.lower() or "Bad owner or permissions" in errors:
            return usage("ssh refuses its configuration.", f"Mend it until {by_hand} works.", errors)
        return failed(f"ssh cannot reach {name}.", f"Check the network and the address with {by_hand}.", errors)

    def slow(self, seconds: float, errors: str) -> DeckError:
        hint = f"Check that {self._by_hand} gives a shell without asking anything."
        return failed(f"{self._name} did not answer within {seconds:g} seconds.", hint, errors)

    def lost(self, errors: str) -> DeckError:
        return failed(f"The link to {self._name} dropped.", "Its agents keep working.", errors)

    def silent(self) -> DeckError:
        return failed(f"The link to {self._name} went silent.", "Its agents keep working.")

    def junk(self, what: str) -> DeckError:
        hint = "Check that nothing which its login scripts start goes on printing."
        return blocked(f"{self._name} sent what Splashdeck does not send.", hint, what[:_TEXT_CHARS])

    def stopped(self) -> DeckError:
        return failed(
            f"The daemon on {self._name} was stopped.", f"To start it, run: splashdeck hosts retry {self._name}"
        )

    def there(self, problem: Problem) -> DeckError:
        message, hint, detail = (text[:_TEXT_CHARS] for text in (problem.message, problem.hint, problem.detail))
        return DeckError(Problem(problem.kind, f"On {self._name}: {message}", hint and f"There: {hint}", detail))
