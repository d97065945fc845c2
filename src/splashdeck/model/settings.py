"""The shape of the user's `config.toml`."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from splashdeck.model.base import Record
from splashdeck.model.stages import Cast
from splashdeck.model.tools import Mode

Theme = Literal["system", "light", "dark"]
Effort = Literal["default", "low", "medium", "high"]
ProviderKind = Literal["openai-compatible", "openai", "anthropic", "gemini", "openrouter", "ollama", "lmstudio"]
EFFORTS: tuple[str, ...] = get_args(Effort)
FullPath = Annotated[str, Meta(pattern=r"^(~?/|[A-Za-z]:[\\/]|\\\\)[^\x00]*$")]


class History(Record, frozen=True):
    enabled: bool = True


class DaemonSettings(Record, frozen=True):
    idle_seconds: Annotated[float, Meta(gt=0)] = 300
    allowed_origins: tuple[str, ...] = ()


class TaskSettings(Record, frozen=True):
    """Ceilings, which a request can only lower."""

    at_once: Annotated[int, Meta(gt=0)] = 4
    max_passes: Annotated[int, Meta(gt=0)] | None = None
    max_seconds: Annotated[float, Meta(gt=0)] | None = None
    max_tokens: Annotated[int, Meta(gt=0)] | None = None
    max_cost: Annotated[float, Meta(gt=0)] | None = None


class RoutingSettings(Record, frozen=True):
    workers: tuple[str, ...] | None = None
    """The agents that may be chosen. None is all."""
    reserve: Annotated[float, Meta(ge=0, lt=1)] = 0.05
    """The share of a quota that is left alone."""
    escalations: Annotated[int, Meta(ge=0)] = 1
    """How often a task may go to another worker."""
    escalate_after: Annotated[int, Meta(gt=0)] = 2
    """One worker's failed passes, before it does."""
    max_depth: Annotated[int, Meta(ge=0)] = 1
    """Of delegation. At 1 a worker may not delegate, and at 0 no agent may."""


class LandingSettings(Record, frozen=True):
    hook_seconds: Annotated[float, Meta(gt=0)] = 300
    signing_seconds: Annotated[float, Meta(gt=0)] = 60


class AgentSettings(Record, frozen=True):
    """A key that is None leaves the catalogue's value."""

    command: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    name: str | None = None
    env: dict[str, str] | None = None
    mode: str | None = None
    protocol: Literal[1, 2] | None = None
    state_folders: tuple[FullPath, ...] = ()
    """What it may write in the sandbox, besides what the catalogue names."""
    billing: Literal["subscription", "any"] | None = None
    """`any` lets Splashdeck choose it for paid work. `subscription` keeps API keys from all its sessions."""


class SandboxSettings(Record, frozen=True):
    """Paths are full, or begin with `~/`. They hold for workers, setup and checks alike."""

    enabled: bool = True
    writable: tuple[FullPath, ...] = ()
    readable: tuple[FullPath, ...] = ()
    hidden: tuple[FullPath, ...] = ()
    unconfined_delegation: bool = False
    """Lets agents delegate where there is no sandbox, and so run any command as the user."""


class CheckSettings(Record, frozen=True):
    env: tuple[str, ...] = ()
    """More variables for checks and their setup, by name or pattern."""
    setup_env: tuple[str, ...] = ()
    """For setup alone."""
    network: bool = False


class CodexSettings(Record, frozen=True):
    sandbox: Literal["workspace-write", "read-only"] = "workspace-write"
    approval_policy: Literal["on-request", "untrusted"] = "on-request"


class BuiltinSettings(Record, frozen=True):
    model: str | None = None
    """PROVIDER:MODEL"""
    effort: Effort = "default"
    mode: Mode = "ask"
    max_steps: Annotated[int, Meta(gt=0)] = 200
    """Answers of the model in one turn."""


class OAuthSettings(Record, frozen=True):
    """A client that the user has registered with the provider."""

    client_id: str = ""
    client_secret_env: str = ""
    authorize_url: str = ""
    device_url: str = ""
    token_url: str = ""
    scope: str = ""
    port: Annotated[int, Meta(gt=0)] | None = None
    """Of the redirect, for a server that will not take any port on loopback."""


class ProviderSettings(Record, frozen=True):
    kind: ProviderKind | None = None
    """By default the preset with the table's name, or else `openai-compatible`."""
    base_url: str = ""
    key_env: str | None = None
    keyring: bool = False
    """A key or a sign-in is saved there. Without this it is never asked, so it never asks to be unlocked."""
    models: tuple[str, ...] = ()
    context: Annotated[int, Meta(gt=0)] | None = None
    oauth: OAuthSettings | None = None


class McpServerSettings(Record, frozen=True):
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    url: str = ""
    headers: dict[str, str] = {}  # noqa: RUF012
    enabled: bool = True
    agents: tuple[str, ...] | None = None
    """None is all."""
    workers: bool = False
    """A task's worker gets it too, and uses it with nobody asked."""
    tool_seconds: Annotated[float, Meta(gt=0)] | None = None


class ExtensionSettings(Record, frozen=True):
    folders: tuple[FullPath, ...] = ()
    plugins: tuple[FullPath, ...] = ()
    disabled: tuple[str, ...] = ()
    wait_seconds: Annotated[float, Meta(gt=0)] = 5
    """How long a prompt waits for MCP servers that are starting."""


class MemorySettings(Record, frozen=True):
    enabled: bool = False


class HostSettings(Record, frozen=True):
    target: str = ""
    command: str | None = None
    """What starts Splashdeck there, as a line for `sh`."""


class Settings(Record, frozen=True):
    schema_version: Literal[1] = 1
    """It rises only if a setting changes its meaning."""
    theme: Theme = "system"
    default_agent: str | None = None
    history: History = History()
    daemon: DaemonSettings = DaemonSettings()
    tasks: TaskSettings = TaskSettings()
    stages: Cast = Cast()
    routing: RoutingSettings = RoutingSettings()
    landing: LandingSettings = LandingSettings()
    agents: dict[str, AgentSettings] = {}  # noqa: RUF012 - msgspec copies it
    sandbox: SandboxSettings = SandboxSettings()
    checks: CheckSettings = CheckSettings()
    codex: CodexSettings = CodexSettings()
    builtin: BuiltinSettings = BuiltinSettings()
    mcp_servers: dict[str, McpServerSettings] = {}  # noqa: RUF012
    extensions: ExtensionSettings = ExtensionSettings()
    memory: MemorySettings = MemorySettings()
    providers: dict[str, ProviderSettings] = {}  # noqa: RUF012
    hosts: dict[str, HostSettings] = {}  # noqa: RUF012


def full_access(key: str) -> str:
    return f"{key} cannot be full access, which would turn the sandbox off for every later session."
