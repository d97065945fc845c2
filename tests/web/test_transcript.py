from playwright.sync_api import expect

from tests.support.steps import edit, say, think, tool, update, wait_for_file

MARKUP = "<img src=x onerror=document.title='run'>"


def test_hostile_markdown_titles_and_file_names_stay_text(tab, world):
    requests = []
    tab.page.on("request", lambda request: requests.append(request.url))
    tab.start_session()
    picture = f"{world.daemon().url}/picture.png"
    markdown = f"{MARKUP}\n\n[click](javascript:alert(1)) ![chart]({picture})\n\n| a |\n|--:|\n| <style>p</style> |"
    tab.turn(
        say(markdown), tool("t", MARKUP, output=MARKUP), edit(f"{MARKUP}\u202e.txt", MARKUP, ask=False), prompt=MARKUP
    )
    tab.entries("tool").first.get_by_role("button").click()

    for part in (
        tab.entries("user"),
        tab.entries("agent"),
        tab.entries("tool").first.locator("pre"),
        tab.header,
        tab.sidebar,
    ):
        expect(part).to_contain_text(MARKUP)
    expect(tab.changes).to_contain_text(f"{MARKUP}U+202E.txt")
    expect(tab.page.locator("main img, main style, main script, nav img")).to_have_count(0)
    expect(tab.entries("agent").locator("[href]")).to_have_text(["Image: chart"])
    assert picture not in requests


def test_each_kind_of_entry_is_drawn_and_clipped_output_is_fetched(tab):
    tab.start_session()
    plan = [{"content": "Look", "status": "completed"}, {"content": "Fix", "status": "pending"}]
    tab.turn(
        think("A short thought.\n\n" + "word " * 50 + "conclusion"),
        update("plan", entries=plan),
        tool("t", "Read the log", output="line\n" * 3000 + "last line", kind="read", status="completed"),
        update("novelty", figure=42),
        say("```python\nreturn 1\n```"),
    )
    expect(tab.entries("plan")).to_contain_text("1 of 2 done")
    expect(tab.entries("agent").locator(".code-keyword")).to_have_text("return")
    for kind, hidden in {"thought": "conclusion", "tool": "last line", "unknown": '"figure": 42'}.items():
        expect(tab.entries(kind)).not_to_contain_text(hidden)
        tab.entries(kind).get_by_role("button").click()
        expect(tab.entries(kind)).to_contain_text(hidden)


def test_output_is_followed_only_from_the_bottom_and_settled_text_is_left_alone(tab, world):
    tab.start_session()
    gate = world.root / "gate"
    world.play(
        say("First.\n\n" + "More.\n\n" * 100 + "Middle."), wait_for_file(gate), say("\n\nMore." * 50 + "\n\nLast.")
    )
    tab.send("Write")
    expect(tab.transcript.get_by_text("Middle.")).to_be_in_viewport()
    first = tab.transcript.get_by_text("First.").element_handle()

    tab.transcript.evaluate("(list) => list.scrollTo(0, 0)")
    expect(tab.button("Jump to the latest")).to_be_visible()
    gate.touch()
    expect(tab.entries("turn_end")).to_be_attached()
    expect(tab.transcript.get_by_text("First.")).to_be_in_viewport()
    assert first.evaluate("(paragraph) => paragraph.isConnected")
    tab.button("Jump to the latest").click()
    expect(tab.transcript.get_by_text("Last.")).to_be_in_viewport()


def test_a_very_long_message_arrives_whole(tab):
    tab.start_session(agent="load")
    tab.send("flood 20000")
    expect(tab.transcript.get_by_text("ENDMARK")).to_be_in_viewport()
    headings = tab.entries("agent").locator("h2").all_text_contents()[:-1]
    assert len(headings) > 700
    assert headings == [f"Step {n}: tighten the parser" for n in range(1, len(headings) + 1)]
