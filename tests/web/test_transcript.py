from urllib.parse import unquote

from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.world import wait_until

MARKUP = "<img src=x onerror=window.flag=1>"
FLOW = "flowchart TD\n" + "".join(f"  step{n} --> step{n + 1}\n" for n in range(6))
STILL = """async (element) => {
  const frame = () => new Promise(requestAnimationFrame);
  for (let top, same = 0; ; await frame()) {
    const now = element.getBoundingClientRect().top;
    same = now === top ? same + 1 : 0;
    if (same === 8) return element.isConnected ? top : null;
    top = now;
  }
}"""


def fenced(language, code):
    return f"\n\n```{language}\n{code}\n```\n\n"


def numbered(first, last, output="ok"):
    return [s.tool(f"t{n}", f"Call {n}.", output=output, status="completed") for n in range(first, last + 1)]


def copied(tab, button):
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button.click()
    expect(button).to_contain_text("Copied")
    return tab.page.evaluate("navigator.clipboard.readText()")


def selection(tab):
    return tab.page.evaluate("String(getSelection())")


def select(locator, length=4):
    locator.evaluate("({ firstChild }, n) => getSelection().setBaseAndExtent(firstChild, 0, firstChild, n)", length)


def go_to_page(tab, number):
    tab.transcript.locator(".column > *").nth(number).evaluate("(page) => page.scrollIntoView()")


def holds(element, top):
    return abs(element.evaluate(STILL) - top) <= 1


def test_hostile_replies_diagrams_titles_and_file_names_stay_text(tab, world):
    requests = []
    tab.page.context.on("request", lambda request: requests.append(request.url))
    tab.start_session()
    picture = f"{world.daemon().url}/picture.png"
    diagram = (
        f'flowchart LR\n  A["{MARKUP}"] --> B["<script>window.flag=1</script>"]\n'
        f'  C@{{ img: "{picture}" }}\n  click A "javascript:window.flag=1"'
    )
    markdown = f"{MARKUP}\n\n[click](javascript:window.flag=1) ![chart]({picture})\n\n| a |\n|-:|\n| <style>p</style> |"
    tab.turn(
        s.say(markdown + fenced("mermaid", diagram)),
        s.tool("t", MARKUP, output=MARKUP, locations=[{"path": MARKUP}]),
        s.edit(f"{MARKUP}\u202e.txt", MARKUP, ask=False),
        prompt=MARKUP,
    )
    reply, call, change = tab.entries("agent"), tab.entries("tool").first, tab.entries("tool").last
    reply.get_by_role("img", name="Diagram").click()
    reply.get_by_text("click", exact=True).click()
    call.get_by_role("button").click()

    for part in (tab.entries("user"), reply, call.locator("pre"), call.get_by_title("Open the file"), tab.sidebar):
        expect(part).to_contain_text(MARKUP)
    expect(change).to_contain_text(f"{MARKUP}U+202E.txt")
    expect(tab.page.locator("main img:not([alt=Diagram]), main style, main script, nav img")).to_have_count(0)
    expect(reply.locator("[href]")).to_have_text(["Image: chart"])
    assert tab.page.evaluate("window.flag") is None
    assert [url for url in requests if url.endswith(("/picture.png", "/x"))] == []


def test_each_kind_of_entry_is_drawn_and_clipped_output_is_fetched(tab):
    tab.start_session()
    plan = [{"content": "Look", "status": "completed"}, {"content": "Fix", "status": "pending"}]
    reply = (
        "- [x] Look\n- [ ] Fix\n  ```sh\n  echo hi\n  ```\n\n| a |\n|---|\n| 1 |" + fenced("py", "return 1") + "End."
    )
    tab.turn(
        s.think("A short thought.\n\n" + "word " * 50 + "conclusion"),
        s.update("plan", entries=plan),
        s.tool("t", "Read the log", output="line\n" * 3000 + "last line", kind="read", status="completed"),
        s.update("novelty", figure=42),
        s.say(reply),
    )
    expect(tab.entries("plan")).to_contain_text("1 of 2 done")
    expect(tab.entries("agent").locator(".code-keyword")).to_have_text("return")
    expect(tab.entries("agent").locator("li .code-name")).to_have_text("echo")
    expect(tab.entries("agent").get_by_role("img", name="Done")).to_be_visible()
    for kind, hidden in {"thought": "conclusion", "tool": "last line", "unknown": '"figure": 42'}.items():
        expect(tab.entries(kind)).not_to_contain_text(hidden)
        tab.entries(kind).get_by_role("button").click()
        expect(tab.entries(kind)).to_contain_text(hidden)
    assert copied(tab, tab.button("Copy code").last) == "return 1"
    tab.page.keyboard.press("Control+k")
    tab.dialog.get_by_role("combobox").fill("Copy the latest response")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_text("Copied the latest response")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == reply
    tab.check_accessibility()


def test_paths_open_files_and_pictures_attachments_and_answers_are_shown(tab, world):
    world.manner({"steering": True})
    world.commit({"src/a.py": "".join(f"line_{n} = 0\n" for n in range(1, 301))})
    (world.repo / "chart.png").write_bytes(s.PNG)
    session = tab.start_session(worktree=False)
    notes = world.call("attachments/add", id=session["id"], name="notes.txt", data="aGVsbG8=")
    world.play(
        s.tool("r", "Read", kind="read", status="completed", locations=[{"path": str(world.repo / "colour.txt")}]),
        s.tool("p", "Shoot", status="completed", content=[{"type": "content", "content": s.IMAGE_BLOCK}]),
        s.say("See `src/a.py:200` and [the top](src/a.py#L2). ![chart](chart.png) ![outside](../home/.gitconfig)"),
        s.say(" It reads `colour.txt`, not `response.json`."),
        s.question("Which store?", store={"type": "string", "title": "Store", "enum": ["SQLite", "Postgres"]}),
    )
    world.call("sessions/prompt", id=session["id"], text="Look", attachments=[notes["id"]])
    expect(tab.entries("question")).to_contain_text("Waiting for you")
    world.call("sessions/prompt", id=session["id"], text="Be quick", if_busy="steer")
    expect(tab.entries("user").last).to_contain_text("Steered during the turn")
    tab.page.get_by_role("radio", name="Postgres").check()
    tab.page.keyboard.press("Enter")
    expect(tab.entries("question").get_by_role("definition")).to_have_text("Postgres")

    with tab.page.expect_download() as download:
        tab.transcript.get_by_role("link", name="notes.txt").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("notes.txt", "hello")
    expect(tab.transcript.get_by_role("img", name="chart")).to_have_js_property("naturalWidth", 1)
    expect(tab.transcript).to_contain_text("Image: outside (")
    tab.check_accessibility()
    tab.entries("tool").last.get_by_role("img").click()
    expect(tab.dialog.get_by_role("img")).to_have_js_property("naturalWidth", 1)
    tab.button("Close").click()

    file = tab.page.get_by_role("tabpanel", name="src/a.py")
    tab.transcript.get_by_role("link", name="src/a.py:200").click()
    expect(file.get_by_text("line_200 = 0")).to_be_in_viewport()
    tab.transcript.get_by_role("link", name="the top").press("Enter")
    expect(file.get_by_text("line_2 = 0")).to_be_in_viewport()
    expect(tab.entries("agent").get_by_role("link")).to_have_text(["src/a.py:200", "the top", "colour.txt"])
    tab.entries("tool").first.get_by_role("button").click()
    tab.transcript.get_by_title("Open the file").click()
    expect(tab.page.get_by_role("tabpanel", name="colour.txt")).to_contain_text("colour = red")


def test_a_diagram_is_drawn_once_it_is_whole_and_valid(tab, world):
    requests = []
    tab.page.context.on("request", lambda request: requests.append(request.url))
    tab.start_session()
    gate = world.root / "gate"
    world.play(s.say(f"```mermaid\n{FLOW}"), s.wait_for_file(gate), s.say("```" + fenced("mermaid", "flowchart\n-->[")))
    tab.send("Draw")
    reply = tab.entries("agent")
    expect(reply).to_contain_text("step5 --> step6")
    assert not any("draw.worker" in url for url in requests)

    gate.touch()
    diagram = reply.get_by_role("img", name="Diagram")
    expect(diagram).to_be_visible()
    expect(reply).to_contain_text("Not drawn")
    expect(reply.locator("pre")).to_have_text("flowchart\n-->[")
    assert any("elk-worker" in url for url in requests)
    assert diagram.evaluate("(image) => image.decode().then(() => image.naturalHeight > image.naturalWidth)")
    light = diagram.get_attribute("src")
    assert "step6" in unquote(light)
    tab.page.emulate_media(color_scheme="dark")
    expect(diagram).not_to_have_attribute("src", light)
    tab.button("Enlarge").click()
    expect(tab.dialog.get_by_role("img")).to_be_visible()
    tab.check_accessibility()
    tab.page.keyboard.press("Escape")
    tab.button("Source").click()
    expect(reply.locator("pre").first).to_have_text(FLOW)


def test_position_and_selection_hold_while_text_streams_and_a_diagram_is_drawn_above(tab, world):
    held = []
    tab.page.context.route("**/draw.worker*", lambda route: held.append(route))
    tab.start_session()
    gates = [world.root / f"gate-{n}" for n in range(2)]
    world.play(
        s.say(fenced("mermaid", FLOW) + "More.\n\n" * 30 + "Middle. "),
        s.wait_for_file(gates[0]),
        s.say("It **grows**." + fenced("python", "first = 1")[:-6] + "\n"),
        s.wait_for_file(gates[1]),
        s.say("return 2\n```" + "\n\nMore." * 50 + "\n\nLast."),
    )
    tab.send("Write")
    middle = tab.transcript.get_by_text("Middle.")
    expect(middle).to_be_in_viewport()
    select(middle)
    paragraph = middle.element_handle()
    top = paragraph.evaluate(STILL)

    gates[0].touch()
    expect(middle).to_have_text("Middle. It grows.")
    wait_until(lambda: tab.page.evaluate("1") and held)[0].continue_()
    expect(tab.transcript.get_by_role("img", name="Diagram")).to_be_attached()
    assert (holds(paragraph, top), selection(tab)) == (True, "Midd")

    expect(tab.transcript.locator(".code-number")).to_have_text("1")
    select(tab.transcript.locator("pre"))
    gates[1].touch()
    expect(tab.entries("turn_end")).to_be_attached()
    assert (holds(paragraph, top), selection(tab)) == (True, "firs")
    tab.button("Jump to the latest").click()
    expect(tab.transcript.get_by_text("Last.")).to_be_in_viewport()


def test_a_long_session_is_read_page_by_page_and_the_reader_keeps_their_place(tab, world):
    link = {"up": True, "sockets": [], "pages": []}

    def relay(socket):
        if not link["up"]:
            socket.close()
            return
        link["sockets"].append(socket)
        server = socket.connect_to_server()
        socket.on_message(lambda text: hold(server, text) if "sessions/page" in text else server.send(text))

    def hold(server, text):
        return server.send(text) if link["pages"] is None else link["pages"].append((server, text))

    tab.page.route_web_socket("**/api", relay)
    session = world.call("sessions/create", folder=str(world.repo), agent="fake")
    gate = world.root / "gate"
    world.play(*numbered(2, 1000), s.wait_for_file(gate), *numbered(1001, 1500))
    world.call("sessions/prompt", id=session["id"], text="Begin")
    wait_until(lambda: world.call("sessions/page", id=session["id"], before=1200)["entries"][-1]["id"] == 1000)
    tab.open(f"/sessions/{session['id']}")

    def call(n):
        return tab.entries("tool").filter(has_text=f"Call {n}.")

    expect(call(1000)).to_be_in_viewport()
    go_to_page(tab, 4)
    call(803).evaluate("(entry) => entry.scrollIntoView({ block: 'center' })")
    call(803).get_by_role("button").click()
    select(call(803).locator("pre"), 2)
    entry = call(803).element_handle()
    top = entry.evaluate(STILL)

    waiting, link["pages"] = link["pages"], None
    for server, text in waiting:
        server.send(text)
    expect(call(799)).to_be_in_viewport()
    assert (holds(entry, top), selection(tab)) == (True, "ok")

    link["up"] = False
    link["sockets"][-1].close()
    gate.touch()
    wait_until(lambda: world.call("sessions/get", id=session["id"])["state"] != "working")
    link["up"] = True
    expect(tab.entries("turn_end")).to_be_attached()
    assert (holds(entry, top), selection(tab)) == (True, "ok")

    tab.transcript.press("Home")
    expect(tab.entries("user")).to_be_in_viewport()
    assert selection(tab) == "ok"
    tab.page.evaluate("getSelection().empty()")
    expect(call(803)).to_have_count(0)
    assert tab.entries("tool").count() < 150
    go_to_page(tab, 4)
    expect(call(803).locator("pre")).to_have_text("ok")
    tab.transcript.press("End")
    expect(call(1500)).to_be_in_viewport()


def test_large_outputs_stay_on_the_server_and_an_early_request_stays_in_sight(tab, world):
    session = world.call("sessions/create", folder=str(world.repo), agent="fake")
    options = [{"optionId": "yes", "name": "Allow", "kind": "allow_once"}]
    params = {"sessionId": "fake-session", "toolCall": s.command("make deploy"), "options": options}
    output = "The top.\n" + "a line of a log\n" * 4000 + "The end."
    asking = s.send(id="early", method="session/request_permission", params=params)
    world.play(asking, *numbered(1, 420, output), s.say("Done."), s.WAIT_FOR_CANCEL)
    world.call("sessions/prompt", id=session["id"], text="Begin")
    wait_until(lambda: world.call("sessions/page", id=session["id"], before=999)["entries"][-1].get("text") == "Done.")
    frames = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(text)))
    tab.open(f"/sessions/{session['id']}")

    expect(tab.request).to_contain_text("make deploy")
    expect(tab.transcript.get_by_text("Done.")).to_be_in_viewport()
    assert [mark for mark in ("The end.", "Call 100.") if any(mark in frame for frame in frames)] == []
    tab.entries("tool").last.get_by_role("button").click()
    tab.page.get_by_role("button", name="Show more").click()
    expect(tab.entries("tool").last).to_contain_text("The end.")
    assert sum("The end." in frame for frame in frames) == 1


def test_a_very_long_message_is_drawn_only_near_the_view_and_copied_whole(tab, world):
    session = tab.start_session(agent="load")
    tab.send("flood 20000")
    expect(tab.transcript.get_by_text("ENDMARK")).to_be_in_viewport()
    # The composer does this to the view when a prompt leaves it for the queue.
    tab.transcript.evaluate("(view) => { view.style.bottom = '-90px'; view.scrollTop; view.style.bottom = ''; }")
    tab.transcript.evaluate(STILL)
    expect(tab.button("Jump to the latest")).to_be_hidden()
    tab.transcript.press("Home")
    expect(tab.transcript.get_by_text("Step 1: tighten")).to_be_in_viewport()
    tab.transcript.evaluate(STILL)
    assert tab.entries("agent").locator("h2").count() < 50
    assert copied(tab, tab.button("Copy message").last) == world.messages(session["id"])[-1][1]
