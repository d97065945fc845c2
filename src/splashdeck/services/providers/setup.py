"""Adds and removes providers, saves their keys, and chooses the model. It blocks."""

import contextlib
from typing import Any

import msgspec
from msgspec.structs import replace

from splashdeck.api.commands.providers import AddProvider
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.providers import ProviderReport, Providers
from splashdeck.model.settings import OAuthSettings, ProviderSettings
from splashdeck.providers import keys
from splashdeck.providers.access import Access, split
from splashdeck.providers.provider import Provider, provider_ids, provider_named
from splashdeck.services.providers.reports import report_of
from splashdeck.services.surroundings import CallerEnv, Surroundings, require_no_agent
from splashdeck.system.config import Config, Key
from splashdeck.system.config_changes import change_settings
from splashdeck.system.config_edits import editing
from splashdeck.system.redaction import Redactor


class ProviderSetup:
    def __init__(self, around: Surroundings, caller: CallerEnv, redactor: Redactor) -> None:
        self._path, self._env, self._caller, self._redactor = around.config.path, around.env, caller, redactor

    @property
    def access(self) -> Access:
        """As the file is now."""
        return Access(Config(self._path).settings, self._env, redactor=self._redactor)

    def all(self) -> Providers:
        access = self.access
        reports = tuple(report_of(id, access) for id in provider_ids(access.settings.providers))
        model = access.settings.builtin.model
        is_ready = any(each.id == (model or "").partition(":")[0] and each.key != "missing" for each in reports)
        return self._redactor.record(Providers(reports, model, is_ready))

    def add(self, asked: AddProvider) -> ProviderReport:
        self.require_person("add a provider, or change one")
        with editing:
            id, access, former = asked.id.strip(), self.access, None
            old = access.settings.providers.get(id, ProviderSettings())
            with contextlib.suppress(DeckError):
                former = access.provider(id)
            new = replace(old, kind=asked.kind or old.kind, base_url=(asked.base_url or old.base_url).strip())
            address = provider_named(id, {id: replace(new, key_env=None, oauth=None)}, self._env).base_url
            moves = former.base_url != address if former else new.base_url != old.base_url
            if moves:
                new = replace(new, key_env=None, keyring=False, oauth=None)
            key_env = (asked.key_env or "").strip() or new.key_env
            new = replace(new, key_env=key_env, oauth=_merged(new.oauth, asked.oauth))
            provider = provider_named(id, {id: new}, self._env)
            new = replace(new, base_url=address if asked.base_url else new.base_url, kind=provider.kind)
            self._write(id, _differences(old, new))
        if former and moves and old.keyring:
            with contextlib.suppress(DeckError):  # It is bound to the old address, so it does no harm there.
                keys.forget(former)
        return self._report(id)

    def remove(self, id: str) -> None:
        self.require_person("remove a provider")
        settings = self.access.settings
        is_chosen = (settings.builtin.model or "").partition(":")[0] == id
        if id not in settings.providers and not is_chosen:
            raise usage(f"No provider {id!r} has been added.", "Run: splashdeck providers list")
        if id in settings.providers and settings.providers[id].keyring:
            own = replace(settings.providers[id], key_env=None, oauth=None)
            try:
                keys.forget(provider_named(id, {id: own}, self._env))
            except DeckError as error:
                hint = f"Unlock the keyring. Or, to leave the key there, take keyring = true out of [providers.{id}]."
                raise blocked(f"The key of {id} could not be removed.", hint, error.problem.message) from None
        with editing:
            gone: dict[Key, Any] = {("providers", id): None, **({("builtin", "model"): None} if is_chosen else {})}
            change_settings(Config(self._path), gone, f"Remove [providers.{id}] yourself.")

    def save_key(self, id: str, text: str) -> ProviderReport:
        self.require_person("save a key")
        if (provider := self.access.provider(id)).settings.oauth:
            raise usage(f"{provider.name} is set up to sign in, and takes no key.", f"Run: {provider.log_in}")
        return self.save(provider, keys.Saved(keys.checked_key(text)))

    def save(self, provider: Provider, saved: keys.Saved) -> ProviderReport:
        self._redactor.learn({"API_KEY": saved.key, "REFRESH_TOKEN": saved.renewal.token if saved.renewal else ""})
        keys.save(provider, saved)
        with editing:
            self._write(provider.id, {("keyring",): True})
        return self._report(provider.id)

    def use(self, model: str) -> str:
        self.require_person("choose the model")
        id, name = split(model)
        with editing:
            provider, model = self.access.require(model), f"{id}:{name}"
            changes: dict[Key, Any] = {("builtin", "model"): model}
            if name not in provider.models:  # or a session could not switch back to it
                changes["providers", id, "models"] = [*provider.settings.models, name]
            change_settings(Config(self._path), changes, "Set model under [builtin] yourself.")
        return model

    def require_person(self, act: str) -> None:
        """Or an agent could have the user's code, and a key, sent to a server of its choice."""
        require_no_agent(self._caller, act)

    def _write(self, id: str, changes: dict[Key, Any]) -> None:
        full = {("providers", id, *key): value for key, value in changes.items()}
        names = ", ".join(".".join(key) for key in changes)
        change_settings(Config(self._path), full, f"Set {names} under [providers.{id}] yourself.")

    def _report(self, id: str) -> ProviderReport:
        return self._redactor.record(report_of(id, self.access))


def _merged(old: OAuthSettings | None, asked: OAuthSettings | None) -> OAuthSettings | None:
    """What is not given stays, unless it belongs to another client."""
    if not (old and asked):
        return asked or old
    new = replace(old, **{name: value for name, value in msgspec.structs.asdict(asked).items() if value})
    return new if (new.client_id, new.token_url) == (old.client_id, old.token_url) else asked


def _differences(old: ProviderSettings, new: ProviderSettings) -> dict[Key, Any]:
    def flat(settings: ProviderSettings) -> dict[Key, Any]:
        own, oauth = msgspec.structs.asdict(settings), msgspec.structs.asdict(settings.oauth or OAuthSettings())
        del own["oauth"]
        return {(name,): value for name, value in own.items()} | {("oauth", name): oauth[name] for name in oauth}

    before = flat(old)
    changed = {key: value or None for key, value in flat(new).items() if value != before[key]}
    return {("oauth",): None, **changed} if old.oauth and not new.oauth else changed
