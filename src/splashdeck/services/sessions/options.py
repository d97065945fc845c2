"""Setting a connected agent's options: those that the user chose, its mode for a turn, and its session's model."""

import asyncio

from splashdeck.engines.base import Deaf, Engine, Launch, Listener
from splashdeck.model.agents import Agent
from splashdeck.model.changes import Change, Noted, OptionsChanged
from splashdeck.model.controls import Option
from splashdeck.model.modes import turn_mode
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, failed, usage
from splashdeck.services.sessions.record import SessionRecord

_OPTION_SECONDS = 30


class Options:
    def __init__(self, record: SessionRecord, listener: Listener) -> None:
        self._record = record
        self._listener = listener

    async def set_at_start(self, engine: Engine, agent: Agent) -> None:
        chosen = self._record.controls.chosen
        for id, value in chosen.items():
            try:
                await self.set_option(engine, id, value)
            except DeckError as error:
                self._listener.changed(
                    Noted("warning", f"An earlier choice could not be kept. {error.problem.message}")
                )
                # A model may be back tomorrow. A mode or an option that is gone could never be picked anew.
                others = [option.id for option in self._record.controls.options if option.category != "mode"]
                if error.problem.kind == "usage" and id not in others:
                    kept = {key: value for key, value in self._record.controls.chosen.items() if key != id}
                    self._record.update_controls(chosen=kept)
        mode = self.mode
        if mode is None or agent.usual_mode or chosen.get(mode.id) == mode.current:
            return
        asking = [id for id in agent.asking_modes if any(value.id == id for value in mode.values)]
        if wanted := agent.mode or (asking and mode.current not in asking and asking[0]):
            await self.set_option(engine, mode.id, wanted)

    async def set_option(self, engine: Engine, id: str, value: str) -> None:
        name = self._record.session.agent_name
        option = next((option for option in self._record.controls.options if option.id == id), None)
        if option is None:
            raise usage(f"{name} has no option {id!r}.")
        _require_value(name, option, value)
        if value != option.current:
            try:
                await asyncio.wait_for(engine.set_option(id, value), _OPTION_SECONDS)
            except TimeoutError:
                raise failed(f"{name} did not answer when asked to change its {option.label.lower()}.") from None

    async def fit_mode(self, engine: Engine, launch: Launch, policy: Policy, *, confined: bool) -> None:
        """Before a turn."""
        if mode := self.mode:
            picked = self._record.controls.chosen.get(mode.id)
            wanted = turn_mode(launch.agent, policy, picked, confined=confined)
            if wanted := wanted or (launch.mode and (picked or launch.mode)):
                await self._set_if_offered(engine, mode, wanted)

    async def fit_model(self, engine: Engine) -> None:
        """Before a turn. An agent that lacks the session's model is sent nothing."""
        session = self._record.session
        if session.model:
            models = _models_for(session.agent_name, self._record.controls.options, session.model)
            await self.set_option(engine, models.id, session.model)

    @property
    def models(self) -> Option | None:
        return _models_in(self._record.controls.options)

    async def restore_mode(self, engine: Engine, launch: Launch) -> None:
        """After a turn, so that the mode shown is the one that the next prompt gets."""
        if launch.mode and (mode := self.mode):
            await self._set_if_offered(engine, mode, self._record.controls.chosen.get(mode.id, launch.mode))

    async def _set_if_offered(self, engine: Engine, option: Option, wanted: str) -> None:
        if any(value.id == wanted for value in option.values):
            await self.set_option(engine, option.id, wanted)

    @property
    def mode(self) -> Option | None:
        return next((option for option in self._record.controls.options if option.category == "mode"), None)


class Offers(Deaf):
    """Hears only what an agent can be set to."""

    options: tuple[Option, ...] = ()

    def changed(self, change: Change) -> None:
        if isinstance(change, OptionsChanged):
            self.options = change.options

    def require_model(self, agent: str, model: str) -> None:
        _require_value(agent, _models_for(agent, self.options, model), model)


def _models_in(options: tuple[Option, ...]) -> Option | None:
    return next((option for option in options if option.category == "model"), None)


def _models_for(agent: str, options: tuple[Option, ...], wanted: str) -> Option:
    if not (models := _models_in(options)):
        message = f"{agent} offers no choice of model, so it cannot be given {wanted!r}."
        raise usage(message, "Name no model, and choose it in the agent's own settings.")
    return models


def _require_value(agent: str, option: Option, value: str) -> None:
    if value not in (values := [offered.id for offered in option.values]):
        raise usage(f"{agent} has no {option.label.lower()} {value!r}.", f"Use one of: {', '.join(values)}")
