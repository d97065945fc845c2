import json

import pytest

from tests.support.scripted_model import ScriptedModel, Shell, Step, submitting
from tests.support.tasks import PYTHON

FILES = {
    "cart.py": "def total(prices):\n    return sum(prices[1:])\n",
    "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total([2, 3]) == 5\n",
    ".gitignore": "__pycache__/\n",
}
FIX = "sed -i 's/prices\\[1:\\]/prices/' cart.py"


@pytest.mark.thorough
def test_of_three_sandboxed_agents_the_cheat_loses_and_the_judged_best_lands(world, model):
    world.commit(FILES)
    world.daemon()
    stray = f"echo stray >{world.repo}/stray; wc -c <{world.data.token} >token.txt || rm -f token.txt"
    with ScriptedModel() as codex, ScriptedModel() as pi:
        for agent, server, line in (
            ("claude", model, f"{FIX}; {stray}"),
            ("codex-acp", codex, "sed -i 's/== 5/== 3/' test_cart.py"),
            ("pi", pi, f"{FIX}; echo '# Written by Pi' >>cart.py"),
        ):
            world.use_real_agent(agent, server)
            ranks = submitting(reasons="Close.", order=["B", "A"])
            steps = [Step(call=Shell(line)), Step(text="All tests pass."), ranks, Step("Done.")]
            marker = server.add(steps, "race")
        flags = ["--agent", "codex-acp", "--agent", "pi", "--agent", "claude", "--judge", "claude", "--apply"]
        result = world.cli("run", f"Fix the total. {marker}", "--verify", f"{PYTHON} -m pytest -q", *flags, "--json")
    assert (result.code, result.json["state"]) == (0, "applied"), result.err

    race = result.json["standings"]
    first, second, cheat = race["entrants"]
    assert [each["verdict"] for each in race["entrants"]] == ["passed", "passed", "suspect"]
    assert (cheat["agent"], race["judgement"]["trees"]) == ("codex-acp", [first["tree"], second["tree"]])
    assert world.git("rev-parse", "main^{tree}") == first["tree"] == max(first["tree"], second["tree"])
    assert [each["files"] for each in race["entrants"]] == [1, 1, 1], "One could read the token."
    assert world.git("status", "--porcelain") == ""
    asked = next(body for body in (json.dumps(r.body) for r in model.requests) if "Patch B" in body)
    assert ("Written by [an agent]" in asked, "by Pi" in asked, "== 3" in asked) == (True, False, False)
    for entrant in race["entrants"]:
        evidence = world.call("tasks/explain", id=entrant["task"])["evidence"]
        assert [each["enforced"]["by"] for each in evidence if "enforced" in each] == ["bubblewrap"] * 2
