"""A session's settings: shown as options, and sent with each opening of a thread and with each turn.

Codex would otherwise take them from its own files or from the thread's past, either of which may allow more.
"""

from typing import Any

from splashdeck.engines.base import Launch
from splashdeck.engines.fields import Json, at, field, objects, text
from splashdeck.model.controls import Option, OptionValue

SANDBOX, APPROVALS, MODEL, EFFORT, MANNER = "mode", "approval_policy", "model", "reasoning_effort", "collaboration_mode"
_READ_ONLY, _WORKSPACE, _EXTERNAL = "read-only", "workspace-write", "external"

_SANDBOXES = (
    OptionValue(_READ_ONLY, "Read-only", "Asks before each edit, and before a command that writes or goes online."),
    OptionValue(_WORKSPACE, "Workspace write", "Edits and runs commands in its folders unasked. Asks for the rest."),
)
_OURS_ALONE = OptionValue(_EXTERNAL, "Splashdeck's sandbox", "Its own sandbox is off, and the worker's holds.")
_APPROVALS = (
    OptionValue("on-request", "On request", "Asks when it needs more than its sandbox allows."),
    OptionValue("untrusted", "Untrusted", "Asks before each edit, and before each command that it has no rule for."),
)
_MANNERS = (
    OptionValue("default", "Off", "Does the work."),
    OptionValue("plan", "On", "Explores, asks questions and proposes a plan."),
)


class Options:
    def __init__(self, launch: Launch) -> None:
        self._folder = str(launch.folder)
        self._sandboxes = (*_SANDBOXES, _OURS_ALONE) if launch.confined else _SANDBOXES
        self._current = {APPROVALS: "on-request", MANNER: "default", **launch.agent.options}
        self._current[SANDBOX] = launch.mode or _READ_ONLY
        self._extra_folders: tuple[str, ...] = ()
        self._models: dict[str, Json] = {}
        self._workspace: Any = None

    @property
    def all(self) -> tuple[Option, ...]:
        now, model = self._current, self._current.get(MODEL, "")
        models = tuple(
            OptionValue(id, text(row, "displayName") or id, text(row, "description"))
            for id, row in self._models.items()
            if id == model or not row.get("hidden")
        )
        offered = (
            Option(MODEL, "Model", "model", model, models),
            Option(SANDBOX, "Sandbox", "mode", now[SANDBOX], self._sandboxes),
            Option(EFFORT, "Effort", "effort", now.get(EFFORT, ""), self._efforts()),
            Option(APPROVALS, "Approvals", "other", now[APPROVALS], _APPROVALS),
            Option(MANNER, "Plan mode", "other", now[MANNER], _MANNERS if model else ()),
        )
        return tuple(option for option in offered if option.values)

    def for_thread(self, extra_folders: tuple[str, ...]) -> Json:
        """For a start, a resume and a fork."""
        self._extra_folders = extra_folders
        roots = {"runtimeWorkspaceRoots": (self._folder, *extra_folders)} if extra_folders else {}
        return {**self._always(), **roots, "sandbox": _WORKSPACE if self._writes else _READ_ONLY}

    def opened(self, reply: Any, models: Any, config: Any) -> None:
        self._models = {id: row for row in objects(models, "data") if (id := text(row, "model"))}
        self._workspace = at(config, "config", "sandbox_workspace_write")
        if model := text(reply, "model"):
            # That of a provider of the user's own is in no list.
            row = self._models.setdefault(model, {})
            self._current[MODEL] = model
            self._current[EFFORT] = text(reply, "reasoningEffort") or text(row, "defaultReasoningEffort")

    def set(self, option: str, value: str) -> None:
        self._current[option] = value
        if option == MODEL and self._current.get(EFFORT) not in [effort.id for effort in self._efforts()]:
            self._current[EFFORT] = text(self._models.get(value), "defaultReasoningEffort")

    def for_turn(self) -> Json:
        model, effort = self._current.get(MODEL), self._current.get(EFFORT) or None
        settings = {**self._always(), "sandboxPolicy": self._sandbox(), "model": model, "effort": effort}
        if model:
            own = {"model": model, "reasoning_effort": effort, "developer_instructions": None}
            settings["collaborationMode"] = {"mode": self._current[MANNER], "settings": own}
        return settings

    @property
    def _writes(self) -> bool:
        return self._current[SANDBOX] == _WORKSPACE

    def _always(self) -> Json:
        # Codex's own settings may send requests to a reviewing model, in which case nobody would be asked.
        return {"cwd": self._folder, "approvalPolicy": self._current[APPROVALS], "approvalsReviewer": "user"}

    def _sandbox(self) -> Json:
        if self._current[SANDBOX] == _EXTERNAL and _OURS_ALONE in self._sandboxes:
            return {"type": "externalSandbox", "networkAccess": "enabled"}
        if not self._writes:
            return {"type": "readOnly", "networkAccess": False}
        own = self._workspace
        return {
            "type": "workspaceWrite",
            "writableRoots": [*self._extra_folders, *(field(list, own, "writable_roots") or ())],
            "networkAccess": at(own, "network_access") is True,
            "excludeSlashTmp": at(own, "exclude_slash_tmp") is True,
            "excludeTmpdirEnvVar": at(own, "exclude_tmpdir_env_var") is True,
        }

    def _efforts(self) -> tuple[OptionValue, ...]:
        return tuple(
            OptionValue(id, "Extra high" if id == "xhigh" else id.title(), text(row, "description"))
            for row in objects(self._models.get(self._current.get(MODEL, "")), "supportedReasoningEfforts")
            if (id := text(row, "reasoningEffort"))
        )
