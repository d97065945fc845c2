"""The steps from no provider to a model that answers, for the command line and the terminal interface."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, NamedTuple, Protocol, TypeVar

from splashdeck.api.commands import Command
from splashdeck.api.commands import providers as api
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.providers import WIRE_KINDS, ModelCheck, ProviderReport, SignInStep, SignInWay
from splashdeck.system.far import require_here

T = TypeVar("T")
Way = Literal["again", "model", "typed", "key", "address", "anyway", "provider"]

_SIGN_INS: dict[SignInWay, tuple[str, str]] = {
    "browser": ("Sign in with a browser", "on this machine"),
    "code": ("Sign in with a code", "from any device"),
}
_WAYS: dict[Way, str] = {
    "again": "Try again",
    "model": "Choose another model",
    "typed": "Type a model's name",
    "key": "Give a key, or sign in",
    "address": "Change the address",
    "anyway": "Use it anyway",
    "provider": "Choose another provider",
}


class Left(Exception):
    """The user closed a question."""


class Row(NamedTuple):
    label: str
    note: str = ""


class Face(Protocol):
    """Each question raises `Left` if it is closed."""

    async def call(self, command: Command[T]) -> T: ...

    async def choose(self, title: str, rows: Sequence[tuple[Row, T]], problem: Problem | None = None) -> T: ...

    async def line(
        self, title: str, note: str, problem: Problem | None, value: str = "", *, secret: bool = False
    ) -> str: ...

    async def wait(self, title: str, work: Awaitable[T], note: str = "") -> T: ...

    def open(self, url: str) -> None:
        """In a browser, if there is one."""


class Guide:
    def __init__(self, face: Face) -> None:
        self._face = face

    async def set_up(self, provider: ProviderReport | None = None) -> ModelCheck:
        """Raises `Left`. What was done until then is kept."""
        while True:
            provider = provider or await self._choose_provider()
            if provider.key == "missing":
                provider = await self.log_in(provider)
            if checked := await self._settle_model(provider):
                return checked
            provider = None

    async def log_in(
        self, provider: ProviderReport, way: SignInWay | None = None, problem: Problem | None = None
    ) -> ProviderReport:
        """With a `way`, a failure is raised and not asked about."""
        if way:
            return await self._sign_in(provider, way)
        rows: list[tuple[Row, str]] = [(Row(*_SIGN_INS[each]), each) for each in provider.sign_in]
        if provider.takes_key:
            rows += [(Row("Paste a key", "kept in the keyring"), "key"), (Row("Name a variable that holds one"), "env")]
        while True:
            try:
                match await self._face.choose(f"Access to {provider.name}", rows, problem):
                    case "key":
                        return await self._paste_key(provider)
                    case "env":
                        return await self._name_variable(provider)
                    case chosen:
                        return await self._sign_in(provider, "browser" if chosen == "browser" else "code")
            except DeckError as error:
                problem = error.problem

    async def _choose_provider(self) -> ProviderReport:
        reports = (await self._face.call(api.ListProviders())).providers
        rows: list[tuple[Row, ProviderReport | None]] = [(Row(each.name, each.standing), each) for each in reports]
        rows.append((Row("Another endpoint…", "llama.cpp, vLLM, a gateway"), None))
        if chosen := await self._face.choose("Choose a provider for the built-in agent", rows):
            return await self._ask_address(chosen.id, chosen.problem) if chosen.problem else chosen
        taken = Problem("usage", "That name is taken.", "Choose it from the list, or give another.")
        id = ""
        while not id or any(each.id == id for each in reports):
            typed = await self._face.line("A name for it", "Such as local, or work.", taken if id else None, id)
            id = "-".join(re.findall("[a-z0-9]+", typed.lower()))[:64]
        kind = await self._face.choose("What it speaks", [(Row(label), kind) for kind, label in WIRE_KINDS.items()])
        return await self._insist(
            f"The address of {id}",
            "Such as http://127.0.0.1:8080/v1",
            lambda url: self._face.call(api.AddProvider(id, kind, url)),
        )

    async def _ask_address(self, id: str, problem: Problem | None, url: str = "") -> ProviderReport:
        def add(url: str) -> Awaitable[ProviderReport]:
            return self._face.call(api.AddProvider(id, base_url=url))

        return await self._insist(f"The address of {id}", "A new address takes no key along.", add, problem, url)

    async def _insist(
        self, title: str, note: str, take: Callable[[str], Awaitable[T]], problem: Problem | None = None, text: str = ""
    ) -> T:
        while True:
            try:
                return await take(text := await self._face.line(title, note, problem, text))
            except DeckError as error:
                problem = error.problem

    async def _paste_key(self, provider: ProviderReport) -> ProviderReport:
        note = f"Make one at {provider.keys_url}" if provider.keys_url else f"It is sent to {provider.base_url} alone."
        key = await self._face.line(f"Your key for {provider.name}", note, None, secret=True)
        return await self._face.wait("Saving it in the keyring…", self._face.call(api.SaveKey(provider.id, key)))

    async def _name_variable(self, provider: ProviderReport) -> ProviderReport:
        note = f"Its value is sent to {provider.base_url} alone."
        name = await self._face.line("The variable's name", note, None, provider.key_variable)
        provider = await self._face.call(api.AddProvider(provider.id, key_env=name))
        if provider.key != "variable":
            raise DeckError(Problem("blocked", f"{name} is not set here.", "Set it in your shell, and start again."))
        return provider

    async def _sign_in(self, provider: ProviderReport, way: SignInWay) -> ProviderReport:
        if way == "browser":
            require_here("Signing in with a browser", "It comes back to a port of the daemon. Sign in with a code.")
        face, title = self._face, f"Sign in to {provider.name}"
        try:
            step = await face.wait("Starting the sign-in…", face.call(api.BeginSignIn(provider.id, way)))
            if way == "browser":
                face.open(step.url)
            if not step.pastes:
                return await face.wait(title, face.call(api.FinishSignIn()), _directions(step))
            pasted = await face.line(title, _directions(step), None, secret=True)
            return await face.wait("Signing in…", face.call(api.FinishSignIn(pasted)))
        finally:
            with contextlib.suppress(DeckError):
                await asyncio.shield(face.call(api.CancelSignIn()))

    async def _settle_model(self, provider: ProviderReport) -> ModelCheck | None:
        """None if the user wants another provider."""
        face, model, types = self._face, "", False
        while True:
            try:
                model = model or await self._choose_model(provider, types=types)
                checked = await face.wait(f"Checking that {model} answers…", face.call(api.CheckModel(model)))
                break
            except DeckError as error:
                problem = error.problem
            way: Way = "key"
            if problem.kind != "blocked" or provider.key != "none":
                way = await face.choose(provider.name, _ways_on(provider, problem, model), problem)
            if way == "provider":
                return None
            if way == "anyway":
                checked = ModelCheck(model, None)
                break
            if way == "key":
                provider = await self.log_in(provider, problem=problem)
            elif way == "address":
                provider = await self._ask_address(provider.id, None, provider.base_url)
            model, types = model if way in ("again", "key") else "", way == "typed" or (types and way == "model")
        await face.call(api.UseModel(model))
        return checked

    async def _choose_model(self, provider: ProviderReport, *, types: bool) -> str:
        face = self._face
        if not types:
            models = await face.wait(f"Asking {provider.name} for its models…", face.call(api.ListModels(provider.id)))
            rows = [(Row(model.id.partition(":")[2], model.facts), model.id) for model in models]
            if model := await face.choose(f"Choose a model of {provider.name}", [*rows, (Row("Another model…"), "")]):
                return model
        return f"{provider.id}:{await face.line('The name of the model', f'As {provider.name} spells it.', None)}"


def _ways_on(provider: ProviderReport, problem: Problem, model: str) -> list[tuple[Row, Way]]:
    """The likeliest first."""
    unfit = {"typed" if model else "model", "" if model else "anyway", "" if provider.own_address else "address"}
    first = {"blocked": "key", "usage": "model"}.get(problem.kind)
    return [(Row(_WAYS[way]), way) for way in sorted(_WAYS, key=lambda way: way != first) if way not in unfit]


def _directions(step: SignInStep) -> str:
    then = f"Enter or confirm the code {step.user_code}" if step.user_code else "Then come back here."
    return f"Open this page:\n{step.url}\n\n{'Paste the code that it shows.' if step.pastes else then}"
