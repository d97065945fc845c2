"""The account that an agent works on, as far as the agent tells. No credential is read for it."""

import hashlib
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.controls import RateLimit

Billing = Literal["subscription", "api_key", "unknown"]


class Account(Record, frozen=True):
    """What is None is not known."""

    signed_in: bool | None = None
    billing: Billing = "unknown"
    plan: str | None = None
    identity: str | None = None
    """From `identity_of`: it changes with the account, and does not name it."""
    limits: tuple[RateLimit, ...] | None = None
    spends_credits: bool | None = None
    """Whether work past the plan's limits could be paid for with credits."""


def identity_of(email: str, workspace: str) -> str | None:
    """One person's workspaces are billed apart, so each counts as an account."""
    return hashlib.sha256(f"splashdeck\0{email.lower()}\0{workspace}".encode()).hexdigest()[:16] if email else None


def billed_as(billing: Billing, plan: str | None) -> str:
    """For a person to read. Empty if nothing is known."""
    if billing == "subscription":
        return f"{plan} subscription" if plan else "subscription"
    return "API key" if billing == "api_key" else plan or ""
