import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splashdeck.model import plan_rules as rules
from splashdeck.model.base import now
from splashdeck.model.permissions import Policy
from splashdeck.model.plan_contracts import caution_for, for_whole
from splashdeck.model.plan_files import blueprint_text, read_blueprint
from splashdeck.model.plans import Blueprint, Concern, Critique, PlannedTask, PlanNode, Revision, WorkPlan
from splashdeck.model.problems import DeckError
from splashdeck.model.stages import Fact
from splashdeck.model.tasks import Contract, Limits

A = {"id": "a", "prompt": "Do it"}


def text(*tasks, **more):
    return json.dumps({"title": "T", "tasks": tasks, **more}, indent=1)


BAD = {
    "is empty": " \r\n",
    "line 2, column 1": '{"title": "T",\n}',
    "nested too deeply": "[" * 100_000,
    "larger than 1 MiB": text(A, design="x" * 2**20),
    "The plan must be an object, not a list": "[]",
    "The plan has no 'tasks'": '{"title": "T"}',
    "The plan has the field 'title' twice": '{"title": "T", "title": "U", "tasks": []}',
    "tasks[0] has the field 'id' twice": '{"title": "T", "tasks": [{"id": "a", "id": "b", "prompt": "p"}]}',
    "tasks has 0 tasks": text(),
    "tasks has 101 tasks": text(*({**A, "id": f"t{n}"} for n in range(101))),
    "tasks[1].id is 'a', as is tasks[0].id": text(A, A),
    "tasks[0].id must be text in double quotes, not a number": text({**A, "id": 1}),
    "title holds the control character": text(A, title="Two\nlines"),
    "tasks[0].prompt is empty": text({**A, "prompt": " "}),
    "tasks[0].prompt holds a null character, or half": text({**A, "prompt": "\ud800"}),
    "tasks[0] has the unknown field 'dependsOn'. Did you mean depends_on?": text({**A, "dependsOn": []}),
    "tasks[0].depends_on[0] is the unknown id 'b'": text({**A, "depends_on": ["b"]}),
    "tasks[0].depends_on makes a cycle: a -> a": text({**A, "depends_on": ["a"]}),
    "a -> b -> c -> a": text(*({**A, "id": id, "depends_on": [other]} for id, other in ("ab", "bc", "ca"))),
    "tasks[0].verify[1]: The check '' runs nothing": text({**A, "verify": ["true", ""]}),
    "tasks[0].acceptance[0].command: The check": text({**A, "acceptance": [{"statement": "s", "command": "# c"}]}),
    "verify must be a list, not true or false": text(A, verify=True),
    "tasks[0].tier cannot be 'huge'": text({**A, "tier": "huge"}),
    "tasks[0].agent is the unknown agent 'clod'": text({**A, "agent": "clod"}),
}


@pytest.mark.parametrize("words", BAD)
def test_a_bad_plan_is_refused_with_the_place(words):
    with pytest.raises(DeckError) as raised:
        read_blueprint(BAD[words], ["claude"])
    problem = raised.value.problem
    assert problem.kind == "usage"
    assert words in f"{problem.message} {problem.hint}"


def test_a_plan_as_people_save_it_reads_as_a_clean_one_and_is_written_back_whole():
    typed = text({**A, "verify": "make", "acceptance": ["It works"], "depends_on": None, "agent": "Claude"})
    task = PlannedTask("a", "Do it", verify=("make",), acceptance=(Fact("It works"),), agent="Claude")
    blueprint = read_blueprint("\ufeff" + typed.replace("\n", "\r\n"), ["claude"])
    assert blueprint == Blueprint("T", (task,)) == read_blueprint(blueprint_text(blueprint))


@st.composite
def graphs(draw):
    ids = [f"t{number}" for number in range(draw(st.integers(1, 7)))]
    tasks = [
        PlannedTask(id, "p", depends_on=tuple(o for o in ids[:n] if draw(st.booleans()))) for n, id in enumerate(ids)
    ]
    return Blueprint("T", tuple(draw(st.permutations(tasks)))), draw(st.sets(st.sampled_from(ids)))


@given(graphs())
def test_a_task_runs_exactly_when_nothing_that_it_depends_on_has_failed(graph):
    blueprint, failing = graph
    needs = {task.id: task.depends_on for task in blueprint.tasks}
    nodes = {id: PlanNode(id) for id in needs}
    while ready := rules.ready(blueprint, nodes):
        id = ready[-1].id
        nodes[id] = PlanNode(id, "failed" if id in failing else "done")
        nodes = {node.id: node for node in rules.with_skips(blueprint, nodes)}

    def expected(id):
        return "skipped" if any(expected(o) != "done" for o in needs[id]) else "failed" if id in failing else "done"

    assert {id: node.state for id, node in nodes.items()} == {id: expected(id) for id in needs}


@pytest.mark.parametrize(
    ("severity", "number", "override", "kind"),
    [
        ("medium", 2, False, None),
        ("high", 2, False, "blocked"),
        (None, 2, False, "blocked"),
        ("critical", 2, True, None),
        ("low", 1, True, "usage"),
    ],
)
def test_only_the_latest_revision_is_approved_and_a_grave_concern_needs_an_override(severity, number, override, kind):
    critique = severity and Critique("critic", "", (Concern(severity, "security", "It leaks"),))
    plan = WorkPlan("p", "", "", now(), "review", (Revision(2, now(), read_blueprint(text(A)), critique=critique),))
    try:
        rules.require_approvable(plan, number, override=override)
        found = None
    except DeckError as error:
        found = error.problem.kind
    assert found == kind


def test_a_drafted_check_stays_the_agents_through_an_edit_and_displaces_no_detected_one():
    draft = Revision(1, now(), read_blueprint(text(A | {"verify": "true"}, verify="given")), "claude")
    edit = Revision(2, now(), read_blueprint(text(A | {"verify": "true"}, verify=["given", "mine"])))
    plan = WorkPlan("p", "", "", now(), "review", (draft, edit), checks=("given",))
    drafted = rules.drafted_checks(plan)
    assert drafted == ("true",)
    terms = Contract("", "", "", ("pytest",), Limits(), Policy(), "detected", drafted=drafted)
    assert for_whole(terms, plan.blueprint).guards == ("pytest",)


def test_an_approval_says_that_an_agent_wrote_a_facts_command():
    fact = {"acceptance": [{"statement": "It is there", "command": "test -f a"}]}
    plan = WorkPlan("p", "", "", now(), "review", (Revision(1, now(), read_blueprint(text(A | fact)), "claude"),))
    whole = for_whole(Contract("", "", "", ("pytest",), Limits(), Policy()), plan.blueprint)
    assert caution_for(whole, rules.drafted_facts(plan)) == "An agent wrote 1 of these checks."
