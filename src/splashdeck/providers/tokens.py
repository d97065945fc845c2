"""Requests to an OAuth server's endpoints, as in RFC 6749. It blocks."""

import time
from collections.abc import Mapping
from typing import Any

import httpx2

from splashdeck.model.problems import DeckError, Problem, blocked, failed
from splashdeck.providers.keys import Renewal, Saved, checked_key
from splashdeck.providers.provider import Provider, origin
from splashdeck.providers.requests import new_client

_SECONDS = 30


class Denied(DeckError):
    """The server answered with an error, whose name is `code`."""

    def __init__(self, problem: Problem, code: str) -> None:
        super().__init__(problem)
        self.code = code


class Unreachable(DeckError):
    pass


def post(provider: Provider, url: str, fields: Mapping[str, str], *, as_json: bool = False) -> dict[str, Any]:
    fields = {name: value for name, value in fields.items() if value}
    oauth = provider.settings.oauth
    # A renewal goes to the server of its own sign-in, which must not get the secret of a client that was set up since.
    is_its_own = oauth and url in (oauth.token_url, oauth.device_url) and fields.get("client_id") == oauth.client_id
    if oauth and oauth.client_secret_env and is_its_own:
        if not (secret := provider.env.get(oauth.client_secret_env, "").strip()):
            hint = "Set it to the secret of your client, or remove client_secret_env."
            raise blocked(f"{oauth.client_secret_env} is not set.", hint)
        fields["client_secret"] = secret
    try:
        with new_client(httpx2.Client, url, _SECONDS, headers={"accept": "application/json"}) as client:
            response = client.post(url, json=fields) if as_json else client.post(url, data=fields)
    except httpx2.HTTPError as error:
        problem = Problem("failed", f"Cannot reach {origin(url)} to sign in.", "Check the connection.", str(error))
        raise Unreachable(problem) from None
    status = response.status_code
    if status >= 500 or status == 429:
        raise Unreachable(Problem("failed", f"{origin(url)} answered with the error {status}.", "Try again later."))
    try:
        reply = response.json()
    except ValueError:
        reply = None
    if not isinstance(reply, dict):
        raise failed(f"{url} is no OAuth endpoint: it answered {status}, without JSON.", "Check the address.")
    # Some servers send their errors with 200.
    if (said := reply.get("error")) or not response.is_success:
        code = str(said.get("message") if isinstance(said, dict) else said or status)
        detail = f"{code} {reply.get('error_description', '')}".strip()
        for name in ("client_secret", "refresh_token", "code", "code_verifier", "device_code"):
            detail = detail.replace(fields[name], "…") if name in fields else detail
        raise Denied(refusal(provider, code, detail).problem, code)
    return reply


def refusal(provider: Provider, code: str, detail: str) -> DeckError:
    again = f"To try again, run: {provider.log_in}"
    if code == "access_denied":
        return blocked(f"The sign-in to {provider.name} was declined.", again)
    if code == "expired_token":
        return blocked(f"The sign-in to {provider.name} was not finished in time.", again)
    if code in ("invalid_client", "unauthorized_client", "invalid_scope"):
        hint = f"Check client_id and scope under [providers.{provider.id}.oauth], and how the client is registered."
        return blocked(f"{provider.name} does not accept your client.", hint, detail[:500])
    return blocked(f"{provider.name} refused the sign-in.", again, detail[:500])


def granted(provider: Provider, reply: Mapping[str, Any], renewal: Renewal) -> Saved:
    """A reply with no refresh token leaves that of `renewal` in force."""
    token, lasts = reply.get("access_token"), str(reply.get("expires_in", ""))
    if not isinstance(token, str) or str(reply.get("token_type", "bearer")).lower() != "bearer":
        raise failed(f"{provider.name} gave no bearer token.", "Check token_url.")
    renewal = Renewal(str(reply.get("refresh_token") or renewal.token), renewal.url, renewal.client_id)
    expires = time.time() + int(lasts) if lasts.isdecimal() and len(lasts) < 12 else None
    return Saved(checked_key(token, "The token"), expires, renewal if renewal.token else None)


def renewed(provider: Provider, saved: Saved) -> Saved:
    renewal = saved.renewal
    assert renewal
    fields = {"grant_type": "refresh_token", "refresh_token": renewal.token, "client_id": renewal.client_id}
    try:
        return granted(provider, post(provider, renewal.url, fields), renewal)
    except Denied as error:
        ended = f"Your sign-in to {provider.name} has ended."
        raise provider.must_log_in(ended, error.problem.detail) from None
