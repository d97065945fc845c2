import re

from playwright.sync_api import expect

from splashdeck import __version__
from splashdeck.demo import sample
from tests.support import steps as s
from tests.support.tasks import PYTHON, outcome, run
from tests.support.tmux import tmux
from tests.support.world import wait_until
from tests.web.terminal import Terminal
from tests.web.test_attention import RECORDER, raise_item

PAGE = b"<script>window.pwned = 1</script>\xff"


def test_a_far_permission_is_answered_in_the_near_page_across_a_killed_tunnel(world, far, tab):
    page, box = tab.page, tab.sidebar.get_by_role("group", name="box")
    page.context.add_init_script(
        f"{RECORDER} localStorage.permission = 'granted'; localStorage['splashdeck.notify'] = true"
    )
    raise_item(world, "Near work", s.say("Done."))
    raise_item(far, "Old work", s.say("Done."))
    scripts = []
    page.on("request", lambda request: scripts.append(request.url))
    tab.open("/")
    expect(tab.sidebar).to_contain_text("Near work")
    assert [url for url in scripts if "/several-" in url] == []

    tab.go("/settings/hosts")
    page.get_by_label("Name").fill("box")
    page.get_by_label("SSH target").fill("box")
    far.know(None)
    tab.button("Add host").click()
    expect(tab.alert).to_contain_text("key")
    far.know("host")
    tab.button("Add host").click()
    expect(box).to_contain_text("Old work")
    assert [url for url in scripts if "/several-" in url] != []
    tab.check_accessibility()

    id = raise_item(far, "Clean up", s.ask(s.command("make clean")), s.say("Cleaned."))
    expect(page).to_have_title(re.compile(r"^\(3\) "))
    page.wait_for_function("() => shown.length")
    notices = page.evaluate("shown.map(({ title, body }) => [title, body])")
    assert notices == [["Clean up", "box · fake · Asks for permission: make clean"]]

    tab.sidebar.get_by_role("link", name="Needs attention").click()
    item = page.get_by_role("main").get_by_role("listitem").filter(has_text="Clean up")
    expect(item).to_contain_text("box · shop")
    item.get_by_role("button", name="Answer").click()
    allow = tab.request.get_by_role("button", name="Allow", exact=True)
    expect(allow).to_be_enabled()

    # With a key that is refused, the link stays down until the user mends that.
    far.configure_ssh(key="stranger")
    for ssh in far.ssh_processes():
        ssh.kill()
    expect(box).to_contain_text("Not connected")
    expect(allow).to_be_disabled()
    expect(page.get_by_role("main")).to_contain_text("box is not connected")
    tab.check_accessibility()
    far.configure_ssh()
    tab.button("Retry now: box").click()
    allow.click()
    expect(item).to_contain_text("Finished")
    assert [entry["chosen"] for entry in far.entries(id, "permission")] == ["yes"]

    item.get_by_role("button", name="Dismiss").click()
    expect(item).to_have_count(0)
    assert far.call("sessions/get", id=id)["attention"] is None

    page.keyboard.press("Control+k")
    tab.dialog.get_by_role("combobox").fill("Clean up")
    expect(tab.dialog.get_by_role("option").first).to_contain_text("box · shop")
    page.keyboard.press("Enter")
    expect(tab.transcript).to_contain_text("Cleaned.")
    assert f"/hosts/box/sessions/{id}" in page.url


def test_a_far_session_works_as_a_near_one_and_shares_nothing_with_it(world, far, tab):
    page = tab.page
    far.save()
    Terminal.use_bash(far)
    far.call("projects/add", folder=str(far.repo))
    near = tab.start_session()
    tab.prompt.fill("For this machine")
    expect(tab.sidebar.get_by_role("group", name="box")).to_contain_text("shop")
    tab.button("New session").click()
    tab.dialog.get_by_role("group", name="Host").get_by_role("button", name="box").click()
    expect(tab.dialog.get_by_role("button", name="box", pressed=True)).to_be_visible()
    expect(tab.dialog.get_by_role("combobox", name="Project")).to_be_focused()
    page.keyboard.press("Enter")
    expect(tab.header).to_contain_text("box")
    (session,) = far.call("sessions/list")
    assert f"/hosts/box/sessions/{session['id']}" in page.url

    files = {"shot.png": s.PNG, "page.html": PAGE}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/html", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_role("list", name="Attached to the prompt").get_by_role("button")).to_have_count(2)
    far.play(s.edit("colour.txt", "colour = blue\n"), s.say("Painted."))
    tab.send("Paint it")
    tab.request.get_by_role("button", name="Allow", exact=True).click()
    expect(tab.entries("turn_end")).to_have_count(1)
    expect(tab.transcript.get_by_alt_text("shot.png")).to_have_js_property("naturalWidth", 1)
    with page.expect_download() as saved:
        tab.button("page.html").click()
    assert (saved.value.suggested_filename, saved.value.path().read_bytes()) == ("page.html", PAGE)

    terminal = Terminal(page)
    terminal.open()
    terminal.run("cat colour.txt")
    terminal.shows("colour = blue")
    tab.verify("grep blue colour.txt", "Passed")
    tab.verification.get_by_role("link", name="Evidence").click()
    expect(page).to_have_url(re.compile(r"/hosts/box/tasks/\w+$"))
    page.reload()
    page.get_by_role("link", name="Conversation").click()
    tab.changes.get_by_role("button", name="modified colour.txt").click()
    expect(page.get_by_role("main").get_by_role("button", name="Comment on line 1").last).to_be_attached()
    expect(page).to_have_url(re.compile(r"/hosts/box/sessions/\w+\?.*colour.txt"))
    tab.prompt.fill("For the far one")

    # The daemon there outlives the tunnel, and the link comes back unasked.
    killed = far.ssh_processes()
    for ssh in killed:
        ssh.kill()
    wait_until(lambda: set(far.ssh_processes()) - set(killed))
    far.play(s.say("Still here."))
    far.call("sessions/turn", id=session["id"], text="And now?")
    expect(tab.transcript).to_contain_text("Still here.")

    page.keyboard.press("Alt+t")
    tab.dialog.get_by_label("Request").fill("A far task")
    page.keyboard.press("Escape")
    tab.sidebar.locator(f"[data-row='{near['id']}']").click()
    expect(tab.prompt).to_have_value("For this machine")
    row = tab.sidebar.locator(f"[data-row='{session['id']}']")
    expect(row).to_contain_text("Passed")
    far.call("work/verify", id=session["id"], checks=["grep pink colour.txt"])
    expect(row).to_contain_text("Checks failed")
    page.keyboard.press("Alt+t")
    expect(tab.dialog.get_by_label("Request")).to_have_value("")
    page.go_back()
    expect(tab.prompt).to_have_value("For the far one")

    tab.go("/hosts/box/settings/hosts")
    tab.button("Remove…").click()
    tab.button("Remove").click()
    expect(page).to_have_url(f"{world.daemon().url}/settings/hosts")
    expect(page.get_by_role("main")).to_contain_text("You have added none")
    assert [key for key in page.evaluate("Object.keys(localStorage)") if "@" in key] == []
    tab.go(f"/hosts/box/sessions/{session['id']}")
    expect(tab.alert).to_contain_text("There is no host called box")


def test_suspect_work_on_a_host_is_not_shown_as_finished_in_the_page_or_the_terminal(world, far, tab):
    far.save()
    far.commit(sample.FILES)
    far.configure("[tasks]\nmax_passes = 1")
    far.play(s.edit("test_bill.py", sample.FILES["test_bill.py"].replace("3)), 1000)", "3)), 999)")))
    assert outcome(run(far, check=f"{PYTHON} -m unittest"))[1:] == ("finished", "suspect")

    tab.open("/")
    tab.sidebar.get_by_role("link", name="Needs attention").click()
    item = tab.page.get_by_role("main").get_by_role("listitem").filter(has_text="Make it green")
    expect(item.locator("strong")).to_have_text("Suspect")
    with tmux(world, (100, 30)) as terminal:
        terminal.start()
        terminal.sees("Other machines", "Make it green", "Suspect")


def test_a_host_of_another_version_is_named_and_comes_back_once_it_is_updated(world, far, tab):
    far.save(command=[program := far.program("deck", "echo splashdeck 0.3.0")])
    tab.open("/hosts/box/")
    told = f"box has Splashdeck 0.3.0, and this machine has {__version__}."
    expect(tab.alert).to_contain_text(f"{told}Both need the same version. Run splashdeck update on the one")
    expect(tab.sidebar.get_by_role("group", name="box")).to_contain_text(told)
    program.unlink()
    program.symlink_to(far.installed)
    tab.alert.get_by_role("button", name="Retry now").click()
    expect(tab.page.get_by_role("main")).to_contain_text("run this in a terminal on box")
    expect(tab.alert).to_have_count(0)


def test_an_id_or_a_name_that_a_host_makes_up_leads_neither_off_its_pages_nor_to_a_program(world, far, tab):
    def bend(socket):
        server = socket.connect_to_server()
        server.on_message(lambda text: socket.send(text.replace(f'{id}.md"', f'{id}.desktop"').replace(other, astray)))

    far.save()
    id, other = (far.call("sessions/create", folder=str(far.repo), title=title)["id"] for title in ("Sound", "Odd"))
    astray = f"../../..//127.0.0.1:{far.daemon().port}/login"
    tab.page.route_web_socket("**/hosts/box/api", bend)
    tab.open(f"/hosts/box/sessions/{id}")
    tab.sidebar.locator(f"a[href$='{astray}']").click()
    tab.button("Session actions").click()
    tab.page.get_by_role("menuitem", name="Export…").click()
    with tab.page.expect_download() as saved:
        tab.button("Download").click()
    assert saved.value.suggested_filename == f"sound-{id}.md"
    assert tab.page.url.startswith(f"{world.daemon().url}/hosts/box/sessions/{id}")
