"""Gathers the origins that the user has allowed."""

from collections.abc import Iterable

from splashdeck.model.origins import exact_origin
from splashdeck.model.problems import DeckError
from splashdeck.system.config import Config


def allowed_origins(config: Config, flagged: Iterable[str]) -> frozenset[str]:
    try:
        configured = frozenset(map(exact_origin, config.settings.daemon.allowed_origins))
    except DeckError as error:
        raise config.error(("daemon", "allowed_origins"), error.problem.message, error.problem.hint) from None
    return configured.union(map(exact_origin, flagged))
