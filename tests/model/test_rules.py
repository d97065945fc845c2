import subprocess
from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splashdeck.model.diffs import diff_texts
from splashdeck.model.permissions import Policy, grants
from splashdeck.model.turns import judge_turn

texts = st.lists(st.sampled_from(["a\n", "b\n", "\n", "-c\n", "@@ d\n", "e\u2028f\n"]), min_size=1, max_size=40).map(
    "".join
)


@settings(max_examples=60)
@given(texts, texts)
def test_git_turns_the_old_text_into_the_new_with_our_diff(tmp_path_factory, old, new):
    folder = tmp_path_factory.mktemp("diff")
    (folder / "f").write_text(old)
    if patch := diff_texts("f", old, new).patch:
        subprocess.run(["git", "apply"], input=f"--- a/f\n+++ b/f\n{patch}".encode(), cwd=folder, check=True)
    assert (folder / "f").read_text() == new


def test_one_changed_line_in_a_long_file_is_one_small_hunk():
    old = "".join(f"{n}\n" for n in range(1, 50_001))
    assert diff_texts("f", old, old.replace("\n30000\n", "\nx\n")).patch == (
        "@@ -29997,7 +29997,7 @@\n 29997\n 29998\n 29999\n-30000\n+x\n 30001\n 30002\n 30003\n"
    )


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("HTTP 401 Unauthorized", "failed"),
        ("HTTP 401: invalid API key", "failed"),
        ("Error: HTTP 401 Unauthorized", "failed"),
        ('API Error: 401 {"type":"error"}', "failed"),
        ("unexpected status 429 Too Many Requests: slow down", "failed"),
        ('{"error": {"message": "no credit"}}', "failed"),
        ("HTTP 401 Unauthorized means that the request lacks credentials.", "completed"),
        ("404", "completed"),
        ("Error: 404 means that the page was not found.", "completed"),
        ("500 lines were changed.", "completed"),
        ("The server gives Error: 500 when the cache is cold.", "completed"),
    ],
)
def test_a_finished_turn_is_judged_by_what_it_holds(text, outcome):
    assert judge_turn("finished", text, used_tools=False, output="")[0] == outcome


@pytest.mark.parametrize(
    ("kind", "paths", "decision"),
    [
        ("edit", ["/shop/a"], "allow"),
        ("read", ["/extra/a"], "allow"),
        ("edit", ["/shop/a", "/elsewhere/b"], "deny"),
        ("edit", ["/shop-2/a"], "deny"),
        ("edit", ["/shop/.git"], "deny"),
        ("edit", ["/shop/sub/.GIT/hooks/pre-commit"], "deny"),
        ("edit", [], "deny"),
        ("execute", ["/shop/a"], "deny"),
    ],
)
def test_allowing_edits_covers_only_files_inside_the_folders(kind, paths, decision):
    folders = [PurePath("/shop"), PurePath("/extra")]
    assert grants(Policy("edit"), kind, list(map(PurePath, paths)), folders) == (decision == "allow")
