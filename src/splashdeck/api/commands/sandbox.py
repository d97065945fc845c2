"""What the sandbox enforces."""

from splashdeck.api.commands import Command
from splashdeck.model.sandbox import SandboxPolicy


class GetSandboxPolicy(Command[SandboxPolicy], frozen=True):
    method = "sandbox/policy"
    agents: tuple[str, ...] = ()
    """With none, those that are installed, and the default."""
