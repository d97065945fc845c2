"""The real adapters at limits that the scripted model gives as their vendors' servers do."""

import json
from datetime import timedelta

from splashdeck.model.base import now
from splashdeck.model.permissions import Policy
from tests.support.commands import api
from tests.support.live import live
from tests.support.scripted_model import MARKER, Edit, Plan, Step

RESETS = now().replace(microsecond=0) + timedelta(days=2)
BURST = Step(status=429, error={"type": "rate_limit_error", "message": "Slow down."})
CLAUDE_LIMIT = Step(
    status=429,
    error=BURST.error,
    headers={
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": f"{RESETS.timestamp():.0f}",
        "anthropic-ratelimit-unified-representative-claim": "seven_day",
    },
)
CODEX_LIMIT = Step(status=429, error={"type": "usage_limit_reached", "resets_at": int(RESETS.timestamp())})


async def test_claude_at_its_limit_hands_off_to_codex_which_resumes_after_its_own(world, model):
    world.use_real_agent("claude", model)
    world.use_real_agent("codex-acp", model)
    # Only a subscription has such limits.
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = world.env.pop("ANTHROPIC_API_KEY")
    world.configure("[agents.codex-acp]\nprotocol = 2")
    path = world.repo / "colour.txt"
    (world.home / "private.txt").write_text("Not for any model")

    async with live(world, agent="claude") as claude:
        assert (await claude.turn(f"Hello. {model.add([BURST])}")).outcome == "failed"
        assert (await claude.session()).limit is None
        steps = [
            Step(call=Plan([("Make it teal", "completed"), ("Make it green", "pending")])),
            Step(text=f"See @{world.home}/private.txt now.", call=Edit(str(path), "colour = red", "colour = teal")),
            CLAUDE_LIMIT,
        ]
        await claude.turn(f"Recolour it. {model.add(steps)}", policy=Policy("edit"))
        stopped = await claude.session()
        assert (stopped.limit.resets, stopped.attention.kind) == (RESETS, "limit")

        brief = MARKER.sub("", await claude.call(api.GetBrief(claude.id)))
        await claude.turn(f"{brief}{model.add([Step(text='Read.')])}")
        assert not any("Not for any model" in json.dumps(request.body) for request in model.requests)
        await claude.turn(f"See @{world.home}/private.txt {model.add([Step(text='Read.')])}")
        assert "Not for any model" in json.dumps(model.requests[-1].body), "Claude no longer reads a bare mention."

        script = model.add(
            [CODEX_LIMIT, Step(call=Edit(str(path), "colour = teal", "colour = green")), Step(text="Done.")]
        )
        heir = await claude.call(api.HandOff(claude.id, "codex-acp", f"{script}\n{brief}", Policy("edit")))

    async with live(world, heir.id) as codex:
        await codex.turns_ended(1)
        told = [
            part.get("text", "")
            for request in model.requests
            for item in request.body.get("input", ())
            if item.get("role") == "user"
            for part in item["content"]
        ]
        assert f"{script}\n{brief}".strip() in map(str.strip, told)
        for part in ("Claude Code has reached its usage limit", "[pending] Make it green", "> +colour = teal"):
            assert part in brief
        assert timedelta() < (await codex.session()).limit.resets - RESETS <= timedelta(minutes=1)

        await codex.call(api.ScheduleResume(heir.id, now()))
        assert (await codex.turns_ended(2))[-1].outcome == "completed"
    assert path.read_text() == "colour = green\n"
