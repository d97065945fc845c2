"""Which models can be used, and with which keys. It loads no SDK."""

import contextlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from splashdeck.model.controls import OptionValue
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.providers import SET_UP
from splashdeck.model.settings import Settings
from splashdeck.providers.presets import presets
from splashdeck.providers.provider import Provider, provider_ids, provider_named
from splashdeck.system.redaction import Redactor


@dataclass(frozen=True)
class Access:
    settings: Settings
    env: Mapping[str, str]
    keys: Mapping[str, str] | None = None
    """By provider. If given, no other key is looked for."""
    redactor: Redactor = field(default_factory=Redactor)
    """It learns each key that is found."""
    renew: Callable[[str], Awaitable[Mapping[str, str]]] | None = None
    """Has whoever gave `keys` give them anew, after the one that is passed was refused."""

    @property
    def key_variables(self) -> set[str]:
        tables = self.settings.providers.values()
        named = {own.key_env for own in tables} | {own.oauth.client_secret_env for own in tables if own.oauth}
        return {*filter(None, named), *(name for preset in presets().values() for name in preset.key_variables)}

    def provider(self, id: str) -> Provider:
        return provider_named(id, self.settings.providers, self.env)

    def default_model(self) -> str:
        """A key in the environment chooses nothing: no money is spent with a provider that was not asked for."""
        if not (model := self.settings.builtin.model):
            raise blocked("The built-in agent has no model yet.", SET_UP, remedy="choose_provider")
        self.require(model)
        return model

    def offered(self) -> list[OptionValue]:
        """At once, with no request."""
        names = []
        for id in provider_ids(self.settings.providers):
            with contextlib.suppress(DeckError):
                provider = self.provider(id)
                may_have_key = self.keys is not None and (id in self.keys or id in self.settings.providers)
                if may_have_key or provider.key_source != "missing":
                    names += [f"{id}:{name}" for name in provider.models]
        return [OptionValue(name, name) for name in names]

    def require(self, model: str) -> Provider:
        provider = self.provider(split(model)[0])
        # In a sandbox the variables are hidden, and another provider's key comes with the next start.
        if self.keys is None and provider.key_source == "missing":
            raise provider.lacks_key()
        return provider

    def key_of(self, provider: Provider, refused: str | None = None) -> str | None:
        """It may wait for the keyring, and renews a sign-in that is near its end, or whose token was `refused`."""
        from splashdeck.providers.keys import find_key

        if self.keys is not None:
            return self.learn(self._handed_key(provider, self.keys))
        return self.learn(find_key(provider, refused))

    def learn(self, key: str | None) -> str | None:
        self.redactor.learn({"API_KEY": key or ""})
        return key

    def keys_for(self, model: str | None, refused: str | None = None) -> dict[str, str]:
        """For a confined agent: that of this model's provider alone, or of the default model's."""
        if not (model := model or self.settings.builtin.model):
            return {}
        provider = self.require(model)
        return {provider.id: key} if (key := self.key_of(provider, refused)) else {}

    def _handed_key(self, provider: Provider, keys: Mapping[str, str]) -> str | None:
        if provider.id not in keys and provider.key_source != "none":
            hint = "Check it with `splashdeck providers list`. Then disconnect the agent, so that it starts with it."
            raise blocked(
                f"This sandboxed agent was started without a key for {provider.name}.", hint, remedy="choose_provider"
            )
        return keys.get(provider.id)


def split(model: str) -> tuple[str, str]:
    id, _, name = (part.strip() for part in model.partition(":"))
    if not (id and name):
        raise usage(f"{model!r} is not a provider and a model.", "Write it as PROVIDER:MODEL, such as ollama:qwen3.")
    if len(name) > 256 or not name.isprintable():
        raise usage("That cannot be a model's name.", "Run: splashdeck models list")
    return id, name
