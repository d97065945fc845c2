"""Model providers and their models, as the faces show them."""

from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.settings import ProviderKind

KeySource = Literal["variable", "keyring", "none", "missing"]
"""`none`: requests go without a key. `missing`: one is needed."""
SignInWay = Literal["browser", "code"]

SET_UP = "Run: splashdeck providers add"
WIRE_KINDS: dict[ProviderKind, str] = {
    "openai-compatible": "OpenAI Chat Completions, which most servers speak",
    "openai": "OpenAI Responses",
    "anthropic": "Anthropic Messages",
    "gemini": "Gemini",
}


def needs_provider(problem: Problem | None) -> bool:
    """Whether the guided setup is the way out."""
    return problem is not None and problem.remedy == "choose_provider"


class ProviderReport(Record, frozen=True):
    id: str
    name: str
    kind: ProviderKind
    base_url: str
    added: bool
    """It has a table in `config.toml`."""
    own_address: bool
    """It is not a vendor's hosted service, so the user says where it is."""
    key: KeySource
    key_variable: str
    """The variable that holds its key, or would."""
    keys_url: str
    """The page where a key is made."""
    sign_in: tuple[SignInWay, ...]
    takes_key: bool
    standing: str
    """A few words for a list."""
    caution: str = ""
    problem: Problem | None = None
    """A mistake in its table."""


class Providers(Record, frozen=True):
    providers: tuple[ProviderReport, ...]
    model: str | None
    """The built-in agent's, as PROVIDER:MODEL."""
    is_ready: bool
    """There is a model, and its provider lacks no key."""


class ModelReport(Record, frozen=True):
    id: str
    """PROVIDER:MODEL"""
    context: int | None = None
    input_price: float | None = None
    """US dollars for a million tokens."""
    output_price: float | None = None
    facts: str = ""
    """The three above, in words."""


class ModelCheck(Record, frozen=True):
    id: str
    seconds: float | None
    """None if it did not answer, or was not asked."""
    caution: str = ""


def outcome_of(check: ModelCheck) -> str:
    answered = "" if check.seconds is None else f" It answered in {check.seconds:.1f} s."
    return f"New sessions of the built-in agent start with {check.id}.{answered} {check.caution}".strip()


class SignInStep(Record, frozen=True):
    """What the user must do to sign in."""

    url: str
    user_code: str = ""
    """To be entered at that address."""
    pastes: bool = False
    """The page shows a code, which the user brings back."""
