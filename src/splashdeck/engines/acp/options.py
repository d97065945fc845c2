"""One list of options, out of ACP's three ways to offer them: config options, modes and models."""

from typing import Any

from msgspec.structs import replace

from splashdeck.engines.fields import Json, at, objects, text
from splashdeck.model.controls import Option, OptionCategory, OptionValue

_CATEGORIES: dict[str, OptionCategory] = {"model": "model", "mode": "mode", "thought_level": "effort"}
_OLDER: tuple[tuple[OptionCategory, str, str, str], ...] = (
    ("model", "availableModels", "modelId", "currentModelId"),
    ("mode", "availableModes", "id", "currentModeId"),
)


class Options:
    def __init__(self) -> None:
        self._config: list[Option] = []
        self._older: list[Option] = []

    @property
    def all(self) -> tuple[Option, ...]:
        return (*self._config, *self._distinct_older())

    def read(self, message: Any) -> None:
        """Take in what a reply or an update says of options."""
        if isinstance(at(message, "configOptions"), list):
            offered = objects(message, "configOptions")
            self._config = [_config_option(option) for option in offered if option.get("type") == "select"]
        for category, list_key, id_key, current_key in _OLDER:
            if values := _values(objects(message, f"{category}s", list_key), id_key):
                option = Option(
                    category, category.title(), category, text(message, f"{category}s", current_key), values
                )
                self._older = [*(other for other in self._older if other.id != category), option]

    def set_current(self, option: str, value: str) -> None:
        for options in (self._config, self._older):
            options[:] = [replace(each, current=value) if each.id == option else each for each in options]

    def set_mode(self, mode: str) -> None:
        for option in self.all:
            if option.category == "mode":
                self.set_current(option.id, mode)

    def request(self, option: str, value: str) -> tuple[str, Json]:
        """The method and parameters that set an option."""
        if any(each.id == option for each in self._distinct_older()):
            return f"session/set_{option}", {f"{option}Id": value}
        return "session/set_config_option", {"configId": option, "value": value}

    def _distinct_older(self) -> list[Option]:
        # Most agents offer the same thing twice, and Pi offers its efforts again as modes.
        return [
            older
            for older in self._older
            if not any(older.category == each.category or _ids(older) == _ids(each) for each in self._config)
        ]


def _ids(option: Option) -> set[str]:
    return {value.id for value in option.values}


def _values(items: list[Json], key: str) -> tuple[OptionValue, ...]:
    return tuple(
        OptionValue(text(item, key), text(item, "name") or text(item, key), text(item, "description")) for item in items
    )


def _config_option(option: Json) -> Option:
    ungrouped = [value for item in objects(option, "options") for value in objects(item, "options") or [item]]
    category = _CATEGORIES.get(text(option, "category") or text(option, "id"), "other")
    repeated = f"{text(option, 'name')}: "  # as in Pi's "Thinking: low"
    values = tuple(replace(value, label=value.label.removeprefix(repeated)) for value in _values(ungrouped, "value"))
    return Option(text(option, "id"), text(option, "name"), category, text(option, "currentValue"), values)
