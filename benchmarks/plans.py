"""A plan side by side, against one task at a time."""

import json
import time

from benchmarks.harness import table, world_in
from tests.support import steps as s
from tests.support.builtin import use_builtin
from tests.support.scripted_model import ScriptedModel, Shell, Step

TASKS, AT_ONCE = 8, 4
MODEL_SECONDS = 5
MOST = 0.4


def slowly(events):
    time.sleep(MODEL_SECONDS)
    return events


def for_builtin(world, model, name):
    return model.add([Step(call=Shell(f"echo done > {name}"), alter=slowly), Step(text="Done.")])


def for_fake(world, model, name):
    world.play_for(name, s.sleep(MODEL_SECONDS), s.edit(name, "done\n"))
    return ""


def seconds(outer, agent, script, at_once):
    """From the command's start to the verdict on the whole."""
    with world_in(outer.root) as world, ScriptedModel() as model:
        if agent == "builtin":
            use_builtin(world, model)
        world.config.write_text(f"{world.config.read_text()}\n[tasks]\nat_once = {at_once}\n")
        names = [f"file-{number}.txt" for number in range(TASKS)]
        tasks = [
            {
                "id": name,
                "title": name,
                "prompt": f"Write {name} {script(world, model, name)}",
                "verify": f"test -f {name}",
            }
            for name in names
        ]
        (file := world.root / "plan.json").write_text(json.dumps({"title": "Write the files", "tasks": tasks}))
        world.daemon()
        began = time.perf_counter()
        result = world.cli("run", "--plan", file, "--agent", agent, "--json")
        taken = time.perf_counter() - began
        assert result.code == 0, result.err
        assert sorted(result.json["verification"]["changed"]) == names
        return taken


def measure(outer, row):
    for name, agent, script in (("the built-in agent", "builtin", for_builtin), ("a trivial agent", "fake", for_fake)):
        serial, together = (seconds(outer, agent, script, at_once) for at_once in (1, AT_ONCE))
        row(
            f"{TASKS} tasks with {name}, {AT_ONCE} at once over one at a time",
            f"{together:.1f} s of {serial:.1f} s, or {together / serial:.0%}",
            target=f"at most {MOST:.0%}",
            met=together / serial <= MOST,
        )


def main():
    with world_in(None) as world:
        measure(world, table("Plans", "Measured"))
