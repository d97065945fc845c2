"""Reads a failed request as a cause with a way out. It loads no SDK."""

import contextlib
import json
import re
import ssl
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from splashdeck.model.base import now
from splashdeck.model.problems import DeckError, Problem, ProblemKind, Remedy
from splashdeck.providers.provider import Provider, is_loopback
from splashdeck.providers.waits import reset_of, wait_of

Cause = Literal["key", "model", "tools", "context", "quota", "rate", "connection", "other"]

_KINDS: dict[Cause, ProblemKind] = {"key": "blocked", "model": "usage", "tools": "usage"}
_MAX_DETAIL = 600
_LATER = "Try again later, or choose another model."

# A status alone misleads: Gemini refuses a key with 400, OpenRouter tools with 404, and OpenAI a spent quota with 429.
_SIGNS: tuple[tuple[Cause, str], ...] = (
    ("key", "api_key_invalid|invalid_api_key|api key (not valid|expired)|authentication_error"),
    (
        "tools",
        "does not support (tools|function)|support tool use|(function|tool).calling.{0,3} is not (enabled|supported)"
        "|tool use is not supported|enable-auto-tool-choice|tools param requires|'tools' is not supported",
    ),
    (
        "context",
        "context_length_exceeded|maximum context length|prompt is too long|request.too.large|exceed_context_size"
        "|exceeds? (the )?(available |model's )?context|exceeds the maximum number of tokens"
        "|context (length|window) (of only|exceeded)|greater than the context length",
    ),
    (
        "quota",
        "insufficient_quota|credit balance is too low|insufficient (credits|balance)|billing_(hard_limit|error)"
        r"|api usage limits|key limit exceeded|quotaid\W+\w*perday|free-models-per-day",
    ),
    ("model", "model_not_found|not a valid model|invalid model|unknown model"),
    ("rate", "rate_limit"),
)
_STATUSES: dict[int | None, Cause] = {401: "key", 402: "quota", 403: "key", 404: "model", 413: "context", 429: "rate"}


@dataclass(frozen=True)
class Failure:
    cause: Cause
    message: str
    hint: str = ""
    detail: str = ""
    passing: bool = False
    """The same request may work later, so it is retried."""
    after: float | None = None
    """The seconds that the provider asks us to wait."""
    resets: datetime | None = None
    """When a spent quota is back."""

    @property
    def problem(self) -> Problem:
        remedy: Remedy | None = "choose_provider" if self.cause == "key" else None
        return Problem(_KINDS.get(self.cause, "failed"), self.message, self.hint, self.detail, remedy)


def read_failure(error: Exception, model: str, provider: Provider) -> Failure:
    """`model` is PROVIDER:MODEL, or empty for a request that names none."""
    causes = list(_causes(error))
    if ours := next((cause.problem for cause in causes if isinstance(cause, DeckError)), None):
        is_passing = ours.kind == "failed"
        return Failure("connection" if is_passing else "key", ours.message, ours.hint, ours.detail, is_passing)
    status, body = getattr(error, "status_code", None), getattr(error, "body", None)
    if status is not None or body:
        return read_answer(status, body, getattr(error, "headers", None) or {}, model, provider)
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    detail, where = str(causes[-1])[:_MAX_DETAIL], f"{provider.name} at {provider.base_url}"
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        hint = "Check the address. To trust an authority of your own, set SSL_CERT_FILE."
        return Failure("connection", f"The certificate of {where} is not trusted.", hint, detail)
    is_unconnected = bool(kinds & {"ConnectError", "ConnectTimeout", "ProxyError"})
    if is_unconnected and "SSLError" in kinds and not provider.is_vendor:
        hint, is_passing = "If it has no https, begin its base_url with http://.", not is_loopback(provider.base_url)
        return Failure("connection", f"No encrypted connection to {where} could be made.", hint, detail, is_passing)
    if "ConnectError" in kinds and is_loopback(provider.base_url):
        return Failure("connection", f"{where} is not running.", f"{provider.preset.start} Or correct its address.")
    if is_unconnected:
        hint = "Check the connection" + ("." if provider.is_vendor else ", the address, and that the server runs.")
        return Failure("connection", f"Cannot reach {where}.", hint, detail, passing=True)
    if kinds & {"TimeoutException", "TimeoutError", "ModelRequestTimeout"}:
        return Failure("connection", f"{provider.name} did not answer in time.", _LATER, passing=True)
    if kinds & {"TransportError", "ModelConnectionError"}:
        return Failure("connection", f"The connection to {provider.name} broke.", _LATER, detail, passing=True)
    detail = f"{type(error).__name__}: {error}"[:_MAX_DETAIL]
    if kinds & {"ModelAPIError", "UnexpectedModelBehavior"}:
        hint = _LATER if provider.is_vendor else "Check its kind and base_url, or choose another model."
        return Failure("other", f"The answer of {provider.name} could not be read.", hint, detail, passing=True)
    return Failure("other", f"The request to {model or provider.name} failed.", "Try another model.", detail)


def read_answer(
    status: int | None, body: object, headers: Mapping[str, str], model: str, provider: Provider
) -> Failure:
    """With no status, the error came within a stream."""
    whole = (body if isinstance(body, str) else json.dumps(body, default=str))[:20_000]
    signed = (cause for cause, signs in _SIGNS if re.search(signs, whole, re.IGNORECASE))
    cause = "key" if status == 401 else next(signed, _STATUSES.get(status, "other"))
    # A refusal often repeats the ends of the key.
    detail = re.sub(r"(?<!\S)\S*?\*{3}\S*", "[redacted]", _words(body))[:_MAX_DETAIL]
    failure = replace(_explained(cause, status, detail.lower(), model, provider), detail=detail)
    after = wait_of(headers, whole)
    if cause == "quota":
        # Gemini suggests a wait of seconds even for a day's quota.
        waited = now() + timedelta(seconds=after) if after and after > 120 else None
        return replace(failure, resets=reset_of(headers, whole) or waited)
    return replace(failure, after=after, passing=failure.passing and headers.get("x-should-retry") != "false")


def _explained(cause: Cause, status: int | None, said: str, model: str, provider: Provider) -> Failure:
    name, listing = provider.name, f"splashdeck models list {provider.id}"
    match cause:
        case "key":
            return _of_key(status, provider)
        case "model" if status != 404 or (model and (provider.is_vendor or "model" in said)):
            hint = f"{provider.preset.get_models} To see those that it has, run: {listing}".strip()
            return Failure(cause, f"{name} has no model {model.partition(':')[2]}.", hint)
        case "model":
            hint = "Check its base_url and its kind. The address of a compatible server usually ends in /v1."
            return Failure("other", f"{provider.base_url} does not serve this API.", hint)
        case "tools":
            hint = f"Choose a model that can, or turn tool calls on in its server. Run: {listing}"
            return Failure(cause, f"{model} cannot call tools, which the agent needs.", hint)
        case "context":
            hint = "Run /compact, or choose a model with a larger context."
            return Failure(cause, f"The conversation does not fit the context of {model}.", hint)
        case "quota":
            hint = "Add credit or raise the limit there, or choose another model."
            return Failure(cause, f"Your quota with {name} is spent.", hint)
        case "rate":
            return Failure(cause, f"{name} is limiting the rate of requests.", _LATER, passing=True)
    if status is None:
        return Failure(cause, f"{name} ended its answer with an error.", _LATER, passing=True)
    if status >= 500 or status in (408, 409):
        return Failure(cause, f"{name} is overloaded or down (error {status}).", _LATER, passing=True)
    if status < 400:
        return Failure(cause, f"{provider.base_url} redirects elsewhere.", "Set base_url to where it leads.")
    hint = "Set the effort to Default." if re.search("reasoning.effort|thinking", said) else "Try another model."
    return Failure(cause, f"{name} rejected the request (error {status}).", hint)


def _of_key(status: int | None, provider: Provider) -> Failure:
    name, source = provider.name, provider.key_source
    if status == 403:
        hint = f"Check what your account may use, and from where. For another key, run: {provider.log_in}"
        return Failure("key", f"{name} denied access.", hint)
    if source == "none":
        return Failure("key", f"{name} asks for a key.", f"Run: {provider.log_in}")
    if source != "keyring" and provider.variable:  # which a sandboxed agent does not see
        hint = f"Set it to a valid key, and start again. Or unset it, and run: {provider.log_in}"
        return Failure("key", f"{name} refused the key in {provider.variable}.", hint)
    return Failure("key", f"{name} refused the key.", f"Run: {provider.log_in}")


def _words(body: object) -> str:
    """The provider's own sentence, where it has one."""
    if isinstance(body, str):
        with contextlib.suppress(ValueError, RecursionError):
            body = json.loads(body)
    match body:
        case {"error": inner} | [inner] | {"message": inner} | {"detail": inner} if inner:
            return _words(inner) if not isinstance(inner, str) else inner.strip()
        case str() if not body.lstrip().startswith("<"):
            return body.strip()
        case dict():
            return json.dumps(body, default=str)
    return ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__
