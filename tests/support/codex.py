"""The real Codex at each end of its tested range, on a key or on a simulated ChatGPT plan."""

import base64
import functools
import json
import subprocess
import time
from datetime import UTC, datetime

import jsonschema

from splashdeck.engines.base import Deaf, Launch
from splashdeck.engines.codex.engine import CodexEngine
from splashdeck.system.catalogue import built_in
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor
from tests.support import real_agents
from tests.support.real_agents import MODULES, TOOLS

OLDEST, NEWEST = built_in()["codex"].tested
PROGRAMS = {OLDEST: TOOLS / "oldest-codex/node_modules/.bin/codex", NEWEST: MODULES / ".bin/codex"}
EMAIL = "someone@example.test"
_REPLIES = {
    "decision": "CommandExecutionRequestApprovalResponse",
    "action": "McpServerElicitationRequestResponse",
    "answers": "ToolRequestUserInputResponse",
    "permissions": "PermissionsRequestApprovalResponse",
}


class Codex:
    """Makes `codex` in a world that version, and records what it is sent."""

    def __init__(self, world, model, version=NEWEST):
        self.version, self._world, self._record = version, world, world.home / ".codex/sent.jsonl"
        self.config = world.home / ".codex/config.toml"
        world.use_real_agent("codex-acp", model)
        world.program("codex", f'#!/bin/bash\nexec {PROGRAMS[version]} "$@" < <(tee -a {self._record})\n')
        world.env["SPLASHDECK_PATH"] = f"{world.bin}:{real_agents.SEARCH_PATH}"
        if version == OLDEST:
            # Its usual sandbox cannot mount /proc inside that of scripts/offline. It calls this one deprecated.
            self.configure(top="features.use_legacy_landlock = true")

    def configure(self, *, top="", tables=""):
        self.config.write_text(f"{top}\n{self.config.read_text()}\n{tables}\n")

    def frames(self):
        return [json.loads(line) for line in self._record.read_text().split("\n")[:-1]] if self._record.exists() else []

    def sent(self, *methods):
        return [frame["params"] for frame in self.frames() if frame.get("method") in methods]

    def decisions(self):
        return [frame["result"]["decision"] for frame in self.frames() if "decision" in frame.get("result", {})]

    async def account(self):
        """Straight from an engine."""
        world = self._world
        argv, env = (str(world.bin / "codex"), "app-server"), world.env | {"PATH": f"{TOOLS}/node/bin:/usr/bin:/bin"}
        launch = Launch(built_in()["codex"], argv, world.repo, world.repo, env)
        engine = CodexEngine(launch, Deaf(), Supervisor(Ledger(world.data.subfolder("children"))), Redactor())
        try:
            await engine.start()
            return await engine.account()
        finally:
            await engine.close()

    def validate(self):
        """Against the schema that this version gives, and for parameters that it would silently ignore."""
        folder = self._world.root.parent / f"codex-schema-{self.version}"  # shared by the tests of one process
        if not folder.exists():
            command = [PROGRAMS[self.version], "app-server", "generate-json-schema", "--experimental", "--out", folder]
            env = {"HOME": str(self._world.home), "PATH": real_agents.SEARCH_PATH}
            subprocess.run(command, env=env, check=True, capture_output=True)
        schema = functools.cache(lambda name: json.loads((folder / f"{name}.json").read_text()))
        for frame in self.frames():
            if "result" in frame:
                [name] = [name for key, name in _REPLIES.items() if key in frame["result"]]
                jsonschema.Draft7Validator(schema(name)).validate(frame["result"])
            elif "method" in frame:
                whole = schema("ClientRequest" if "id" in frame else "ClientNotification")
                [own] = [each for each in whole["oneOf"] if each["properties"]["method"]["enum"] == [frame["method"]]]
                jsonschema.Draft7Validator({**own, "definitions": whole.get("definitions", {})}).validate(frame)
                if name := own["properties"].get("params", {}).get("$ref", "").rpartition("/")[2]:
                    assert frame["params"].keys() <= whole["definitions"][name]["properties"].keys(), frame


def simulate_plan(world, model, *, plan="plus", used=42, resets=None, credits=False, email=EMAIL):
    """Sign Codex, alone or behind its adapter, in to a ChatGPT plan that the model server plays.

    Call it again to change the account or its usage. `resets` is in seconds since the epoch.
    """
    config, resets = world.home / ".codex/config.toml", int(resets or time.time() + 600)
    if "env_key" in (text := config.read_text()):
        top = f'chatgpt_base_url = "{model.url}/backend-api"\nfeatures.enable_request_compression = false\n'
        config.write_text(top + text.replace('env_key = "SCRIPTED_KEY"', "requires_openai_auth = true"))
    world.env["CODEX_REFRESH_TOKEN_URL_OVERRIDE"] = f"{model.url}/token"

    own = {"chatgpt_plan_type": plan, "chatgpt_account_id": "acct-1", "chatgpt_user_id": "user-1"}
    claims = {"email": email, "exp": int(time.time()) + 86400, "https://api.openai.com/auth": own}
    parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims, "unsigned"))
    token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
    tokens = {"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": "acct-1"}
    auth = {"auth_mode": "chatgpt", "last_refresh": datetime.now(UTC).isoformat(), "tokens": tokens}
    (world.home / ".codex/auth.json").write_text(json.dumps(auth))

    def window(percent, seconds):
        left = resets - int(time.time())
        return {
            "used_percent": percent,
            "limit_window_seconds": seconds,
            "reset_after_seconds": left,
            "reset_at": resets,
        }

    windows = {"primary_window": window(used, 5 * 3600), "secondary_window": window(7, 7 * 86400)}
    model.routes["/wham/usage"] = {
        "plan_type": plan,
        "rate_limit": {"allowed": used < 100, "limit_reached": used >= 100, **windows},
        "credits": {"has_credits": credits, "unlimited": False, "balance": "5" if credits else "0"},
    }
    # The origin has to be HTTPS, though turns go to the provider's own address.
    routing = {
        "workspace_backend_origin": model.url.replace("http", "https"),
        "account_routing_override": "NO_CONSTRAINT",
    }
    model.routes["/wham/accounts/check"] = {"accounts": [{"id": "acct-1", "plan_type": plan, **routing}]}
