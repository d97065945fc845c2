import re
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
FILES = sorted(ROOT.glob(".github/workflows/*.yml"))
WORKFLOWS = {file.stem: yaml.safe_load(file.read_text()) for file in FILES}
JOBS = {f"{name}.{id}": job for name, workflow in WORKFLOWS.items() for id, job in workflow["jobs"].items()}
STEPS = [step for job in JOBS.values() for step in job.get("steps", ())]


def test_actionlint_passes_them():
    linted = subprocess.run([ROOT / ".tools/actionlint/bin/actionlint", *FILES], cwd=ROOT, capture_output=True)
    assert (linted.returncode, linted.stdout.decode()) == (0, "")


def test_no_script_holds_an_expression_and_each_names_files_that_are_there():
    scripts = "\n".join(step.get("run", "") for step in STEPS)
    assert "${{" not in scripts
    assert [
        path for path in re.findall(r"(?:packaging|scripts|tests)/[\w.]+", scripts) if not (ROOT / path).exists()
    ] == []


def test_actions_are_pinned_to_commits_and_no_checkout_keeps_the_token():
    for step in (step for step in STEPS if "uses" in step):
        assert re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", step["uses"])
        assert not step["uses"].startswith("actions/checkout") or step["with"]["persist-credentials"] is False


def test_only_tagging_and_publishing_may_write_and_both_wait_for_the_tests():
    assert [workflow["permissions"] for workflow in WORKFLOWS.values()] == [{"contents": "read"}] * 3
    assert [name for name, job in JOBS.items() if "permissions" in job] == ["release.publish", "tag.tag"]
    assert JOBS["release.publish"]["needs"] == ["test", "bundle"]
    assert all(term in JOBS["tag.tag"]["if"] for term in ("conclusion == 'success'", "event == 'push'"))
