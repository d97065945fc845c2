import asyncio

from splashdeck.api.commands.prompts import Answer
from splashdeck.tui.requests import card as card_module
from splashdeck.tui.requests import guard
from splashdeck.tui.requests.guard import ALONE_SECONDS
from tests.support.steps import ask, command, edit, question, say, visit, wait_for_file
from tests.tui.keystrokes import HOSTILE, card, is_harmless, paste, request, type_in
from tests.tui.pilot import deck


def answers(world):
    return [reply["result"]["outcome"].get("optionId", "cancelled") for reply in world.received("result")]


async def test_each_key_gives_its_answer_to_the_oldest_request(world):
    few = [{"optionId": "yes", "name": "Reject", "kind": "allow_once"}]
    world.play(ask(*(command(f"echo {n}", id=str(n)) for n in range(5))), ask(command("echo last"), options=few))
    async with deck(world) as shown:
        await shown.send("Go")
        for number, key in enumerate("aSd2"):
            await request(shown, f"$ echo {number}", f"{4 - number} more waiting")
            type_in(shown, key)
        await request(shown, "$ echo 4")
        watched = shown.app.here.watched
        await asyncio.to_thread(world.call, Answer.method, id=watched.id, entry=min(watched.pending), choice="no")
        await request(shown, "$ echo last", "A/1 Reject (allow once)   C Cancel the turn")
        await shown.press("s", "down", "d", "down")
        await asyncio.sleep(2 * ALONE_SECONDS)
        assert (len(answers(world)), shown.app.here.composer.text) == (5, "")
        await shown.press("c")
        await shown.until(lambda: len(answers(world)) == 6 and "Cancel the turn" not in shown.text)
        type_in(shown, "back")
        await shown.sees("❯ back")
    assert answers(world) == ["yes", "always", "no", "always", "no", "cancelled"]


async def test_typing_and_pasting_never_answer(world, monkeypatch):
    world.play(wait_for_file(world.root / "go"), ask(command("rm -r one"), command("rm -r two", id="two")))
    async with deck(world) as shown:
        composer = shown.app.here.composer

        async def is_draft(text):
            await asyncio.sleep(2 * ALONE_SECONDS)
            await shown.until(lambda: composer.text == text)
            assert not answers(world)

        async def back_to_the_request():
            composer.set_draft("")
            await shown.press("tab")
            await request(shown)

        await shown.send("Go")
        type_in(shown, "Pick ")
        (world.root / "go").touch()
        await shown.sees("rm -r one", "Tab to answer")
        type_in(shown, "a")
        await is_draft("Pick a")
        await back_to_the_request()
        type_in(shown, "add a test")
        await is_draft("add a test")
        await back_to_the_request()
        type_in(shown, "1\r")
        await is_draft("1")
        await back_to_the_request()
        paste(shown, "a")
        await is_draft("a")

        await shown.press("tab")
        await request(shown)
        await shown.press("d")
        await request(shown, "rm -r two")
        with monkeypatch.context() as slowly:
            slowly.setattr(guard, "UNREAD_SECONDS", 3600)
            await shown.press("a")
            await shown.sees("only just appeared")
            await asyncio.sleep(2 * ALONE_SECONDS)
        await shown.press("down")
        await request(shown)
        await shown.press("d")
        await shown.until(lambda: answers(world) == ["no", "no"] and composer.field.has_focus)
        assert composer.text == "a"


async def test_all_of_a_request_can_be_read_and_none_of_it_acts(world):
    call = command(f"echo {HOSTILE}\u200b\nrm -r {'很长' * 25}")
    call |= {"title": "[b Tidy up"}
    call["rawInput"] |= {"cwd": "/srv/[k=1,", "reason": "It is [/x] needed"}
    options = [{"optionId": "yes", "name": f"Yes {HOSTILE}", "kind": "allow_once"}]
    world.play(
        say("The reason why."), ask(call, options=options), edit("[b.py", "".join(f"row {n}\n" for n in range(300)))
    )
    async with deck(world) as shown:
        await shown.send("Go")
        await request(shown, "Tidy up")
        assert "The reason why." in shown.text
        await shown.matches("request_command", part=card)
        assert is_harmless(shown)
        await shown.press("a")
        await request(shown, "row 0", "more lines below")
        await shown.matches("request_diff", part=card)
        await shown.press("v")
        await shown.sees("row 9", "V Smaller")
        await shown.press("end")
        await shown.until(lambda: "row 299" in card(shown) and "below" not in card(shown))
        await shown.pilot.resize_terminal(50, 16)
        await shown.press("home")
        await shown.sees("more lines below", "V Smaller", "Tab to write a prompt")
        await shown.press("a")
        await shown.until((world.repo / "[b.py").exists)


async def test_a_form_with_every_kind_of_field_and_an_address(world):
    fields = {
        "name": {"type": "string", "title": "Name [b", "description": HOSTILE},
        "count": {"type": "integer", "minimum": 2},
        "share": {"type": "number", "default": 0.5},
        "sure": {"type": "boolean"},
        "size": {"type": "string", "enum": ["[/x]", "large"]},
        "size_other": {"type": "string"},
        "tags": {"type": "array", "items": {"type": "string", "enum": ["a", "b", "c"]}},
    }
    opened = world.root / "opened"
    world.program("browser", f'printf %s "$1" > {opened}')
    world.env["BROWSER"] = str(world.bin / "browser")
    address = "http://example.com\\@example.org/[b"
    world.play(
        question("Tell me", ["name"], **fields), question("Again?", x={"type": "string"}), visit("Sign in", address)
    )
    async with deck(world) as shown:
        await shown.send("Go")
        await request(shown, "Name [b", "1 of 7")
        assert is_harmless(shown)
        type_in(shown, "\r")
        await shown.sees("needs an answer")
        type_in(shown, "Ada\r1\r")
        await shown.sees("must be at least 2")
        type_in(shown, "2\r\r2")
        await shown.sees("Other…")
        await shown.matches("request_choices", part=card)
        type_in(shown, "113\r")
        await shown.sees("tags: a, c", "Enter sends")
        assert not world.received("result")
        await shown.press("enter")
        await request(shown, "Again?")
        await shown.press("ctrl+d")
        await request(shown, "It leads to example.com", "not be encrypted")
        await shown.press("o")
        await shown.until(lambda: len(world.received("result")) == 3 and opened.exists() and opened.read_text())
    assert opened.read_text() == address
    filled = {"name": "Ada", "count": 12, "share": 0.5, "sure": False, "size": "[/x]", "tags": ["a", "c"]}
    replies = [reply["result"] for reply in world.received("result")]
    assert [reply["action"] for reply in replies] == ["accept", "decline", "accept"]
    assert replies[0]["content"] == filled


async def test_a_click_answers_only_once_the_choices_have_been_seen(world, monkeypatch):
    world.play(ask(command("rm -r one")))
    async with deck(world) as shown:
        await shown.send("Go")
        await request(shown, "rm -r one")
        row, text = next((row, text) for row, text in enumerate(shown.text.split("\n")) if "A/1 " in text)
        await shown.press("tab")
        await shown.sees("Tab to answer")
        monkeypatch.setattr(card_module, "UNREAD_SECONDS", 600)
        for _ in range(2):
            await shown.pilot.click(offset=(text.index("A/"), row))
        await request(shown, "A/1")
        monkeypatch.undo()
        await asyncio.sleep(guard.UNREAD_SECONDS)
        await shown.pilot.click(offset=(text.index("D/") + 5, row))
        await shown.until(lambda: answers(world))
    assert answers(world) == ["no"]
