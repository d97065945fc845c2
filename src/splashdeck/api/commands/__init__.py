"""Every command, declared once with its parameters and its result, in the module for its subject.

The daemon's handler table, the Python client and the TypeScript types all follow from these declarations.
An `id` may be any unique prefix of one.
"""

import importlib
import pkgutil
from typing import Any, ClassVar, Generic, TypeVar, get_args

from splashdeck.model.base import Record

R = TypeVar("R")

DEFAULT_PORT = 4780
MAX_REQUEST_BYTES = 16 * 1024 * 1024
PROBLEM_CODE = -32001
"""The JSON-RPC error code whose `data` is a `Problem`."""


class Command(Record, Generic[R], frozen=True, forbid_unknown_fields=True):
    method: ClassVar[str]


def result_type(command: type[Command[Any]]) -> Any:
    return get_args(command.__orig_bases__[0])[0]  # type: ignore[attr-defined]


def all_commands() -> dict[str, type[Command[Any]]]:
    """By method."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return dict(sorted((command.method, command) for command in Command.__subclasses__()))
