from splashdeck.model.comments import Comment, message_of, place_of


def comment(start, *lines, side="new", path="a.py", text="Why?"):
    return Comment("1", path, side, start, lines, text)


def test_a_comment_follows_its_lines_to_the_nearest_place():
    content = ["x", "a", "b", "x", "x", "a", "b", "KEY=secret"]
    wanted = [comment(1, "a", "b"), comment(5, "a", "b"), comment(2, "a", "x"), comment(1, "b", "KEY=#")]
    assert [place_of(one, content, "#") for one in wanted] == [2, 6, None, 7]


def test_the_message_gives_each_path_side_number_and_quote():
    placed = [
        (comment(9, "```", "b\r", path="z.md", text=" Close it. "), 11),
        (comment(4, "gone()", side="old"), 4),
        (comment(7, "stale()", path="`odd\n"), None),
    ]
    assert message_of(placed, "Nearly there.\n") == (
        "Please address these review comments on the changes.\n\nNearly there.\n\n"
        "**1.** `` `odd\\n ``, line 7 (new side; this code has changed since):\n```\nstale()\n```\nWhy?\n\n"
        "**2.** `a.py`, line 4 (old side, before the change):\n```\ngone()\n```\nWhy?\n\n"
        "**3.** `z.md`, lines 11-12 (new side):\n````\n```\nb\n````\nClose it."
    )
