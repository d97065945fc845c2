import contextlib
import json
import os
import sqlite3
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import PurePosixPath

from splashdeck.agent.safety.commands import danger, subjects
from splashdeck.agent.tools.globs import matcher
from splashdeck.engines.resets import worded_time
from splashdeck.model.designing import Critique
from splashdeck.model.github.readable import readable
from splashdeck.model.limit_rules import read_time
from splashdeck.model.problems import DeckError
from splashdeck.model.prompts import mentions, without_mentions
from splashdeck.model.submissions import Kind, Unreadable, in_answer
from splashdeck.providers.waits import reset_of, wait_of
from splashdeck.services.terminals.scrollback import Scrollback
from splashdeck.store.words import Query, terms
from splashdeck.system.display import plain, without_codes
from splashdeck.system.redaction import Redactor, Stream
from splashdeck.tui.transcript.pieces import Cutter
from tests.support.properties import HALF_A_PAIR, ODD_TEXTS, bent_json, cut, damaged, holds, text

SHORT = ODD_TEXTS[:-1]
SHELL = (
    "x",
    "y",
    " ",
    " ",
    ";",
    "&&",
    "||",
    "|",
    "&",
    "\n",
    "'",
    '"',
    "\\",
    "$(",
    ")",
    "`",
    "#",
    "=",
    "2>&1",
    "{",
    "}",
)


@holds(400)
def test_redaction_of_any_text_is_the_same_however_it_is_cut(dice):
    leads = ("ghp_", "sk-", "ant-", "AKIA", "eyJ", ".eyJ", "Bearer ", "TOKEN=", "KEY=", "://", ":", "@", "(", ")", " ")
    block = ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "\n")
    whole = text(dice, *leads, *block, "A1" * 5, "a" * 20, "hunter2-hunter2", odd=SHORT, most=16) + "\n"
    redactor = Redactor()
    redactor.learn({"MY_TOKEN": "hunter2-hunter2"})
    stream = Stream(redactor)
    assert "".join(map(stream.feed, cut(dice, whole))) + stream.close() == redactor.text(whole)
    assert "hunter2-hunter2" not in redactor.text(whole)


@holds(200)
def test_sqlite_takes_any_search_and_a_text_is_found_by_its_own_words(dice):
    typed = text(dice, "a", "AND", "NEAR(", "*", "^", "ﬁ", "한", odd=(*SHORT, HALF_A_PAIR))
    if not (query := Query(typed)).words:
        return
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(terms)")
        db.execute("SELECT * FROM texts(?)", [query.expression()]).fetchall()
    assert query.snippet(typed)
    assert all(term.split() == [term] for term in terms(typed))


@holds(300)
def test_a_command_has_plain_parts_only_if_real_bash_runs_no_others(dice):
    danger(text(dice, *SHELL, "rm", "git", "-C", "sh -c", "-rf"))
    # Only these pieces reach bash, and it finds no program.
    command = "x " + "".join(dice.choices(SHELL, k=dice.randrange(8)))
    if (parts := subjects(command)) == [command.strip(" \n")] and set(command) <= set("xy "):
        return
    if parts != [command.strip(" \n")] or subjects(f"{command}\ny") == [*parts, "y"]:
        noting = 'command_not_found_handle() { printf "%s\\0" "$*" >> ran; }; PATH=/nowhere; : > ran; eval "$0"'
        with tempfile.TemporaryDirectory() as folder:
            run = ["bash", "-c", f'{noting}; for part; do echo -n granted: >> ran; eval "$part"; done', command, *parts]
            subprocess.run(run, cwd=folder, env={"PATH": os.defpath}, capture_output=True, stdin=subprocess.DEVNULL)
            with open(f"{folder}/ran") as file:  # noqa: PTH123
                ran, _, granted = file.read().partition("granted:")
        assert set(ran.split("\0")) - {""} <= set(granted.replace("granted:", "").split("\0"))


@holds(300)
def test_a_glob_matches_as_pathlib_does(dice):
    pattern = "/".join("".join(dice.choices(("a", "b", "?", "a*", "[ab]", "[!a]"), k=2)) for _ in "ab")
    path = "/".join("".join(dice.choices("ab", k=dice.randrange(2, 4))) for _ in "ab")
    assert matcher(pattern)(path) == PurePosixPath(path).match(pattern)


@holds(200)
def test_markdown_is_cut_into_the_same_pieces_however_it_comes(dice):
    whole = text(dice, "\n", "\n\n", "```", "~~~", "- ", "1. ", "# ", "a|b\n-|-\n", "  ", "word. " * 400, most=25)

    def pieces(chunks):
        cutter = Cutter()
        return [*(piece for chunk in chunks for piece in cutter.feed(chunk)), cutter.tail]

    assert pieces(cut(dice, whole)) == pieces([whole])
    assert sum(piece.source.count(".") for piece in pieces([whole])) >= whole.count(".")


@holds(200)
def test_a_terminals_modes_are_those_that_were_last_set(dice):
    scrollback, is_full_screen, output = Scrollback(), False, ""
    for _ in range(dice.randrange(8)):
        code, then = dice.choice((("[?1049h", True), ("[?25;1049l", False), ("c", False), ("[?2004h", is_full_screen)))
        output += f"\x1b{code}{text(dice, '[?1049', 'h', most=3).replace(chr(27), '')}"
        is_full_screen = then
    for chunk in cut(dice, f"{output}\n"):
        scrollback.add(chunk)
    fresh = Scrollback()
    start, codes = scrollback.entry(dice.randrange(len(output) + 1))
    fresh.add(codes + scrollback.read(start, 1 << 20))
    assert scrollback.is_full_screen == fresh.is_full_screen == is_full_screen


@holds(300)
def test_no_outside_text_can_move_a_terminal_or_name_a_file(dice):
    whole = text(dice, "\x1b", "[", "]", "\x07", "m", "@", "@a", '@"a"', "(", "\x9b", odd=(*SHORT, HALF_A_PAIR))
    for shown in (plain(whole), without_codes(whole)):
        assert not {"\x1b", "\x9b", "\r", "\0", HALF_A_PAIR} & set(shown.replace("\r\n", ""))
    assert set(mentions(without_mentions(whole))) <= {"@"}


@holds(150)
def test_what_github_hides_is_left_out_of_any_description(dice):
    html = ("<b>", "</b>", "<pre>", "</pre>", '<a href="https://a">', "</a>", "<img ", "`", "```\n", "#1", "&#x110000;")
    assert "hidden" not in readable(f"<!-- hidden -->\n\n{text(dice, *html, '<!--', '-->', '[', '](', '>')}", "a/b")


@holds(300)
def test_a_typed_result_is_read_or_sent_back(dice):
    sample = {"agent": "a", "summary": "b", "concerns": [{"severity": "High", "category": "security", "title": "c"}]}
    with contextlib.suppress(Unreadable):
        found = in_answer(Kind("critique", Critique), f"{text(dice, '{')} {bent_json(dice, sample)}")
        assert found is None or isinstance(found, Critique)
    assert in_answer(Kind("critique", Critique), json.dumps(sample)).concerns[0].severity == "high"


@holds(600)
def test_any_time_or_wait_is_read_or_refused(dice):
    at, digits = datetime(2027, 1, 1, tzinfo=UTC), ("9", "99", "0")
    with contextlib.suppress(DeckError):
        assert read_time(damaged(dice, dice.choice(("15:30", "3pm", "1d2h", "9999-12-31T23:00")), *digits), at).tzinfo
    said = "retry in 1m2.5s. Try again at Jan 1st, 2027 3:04 PM, regain access on 2027-01-01 at 10:00 UTC"
    said, after = (
        damaged(dice, said, *digits),
        damaged(dice, dice.choice(("5", "Fri, 01 Jan 2027 10:00:00 GMT")), *digits),
    )
    assert (wait_of({"retry-after": after}, said) or 0) >= 0
    assert all(time is None or time.tzinfo for time in (reset_of({}, said), worded_time(said)))
