import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.support import steps as s
from tests.support.world import wait_until

SETUP = 'setup = ["mkdir -p .venv && touch .venv/pyvenv.cfg"]\n'


def command(tab, title):
    tab.page.keyboard.press("Control+k")
    tab.dialog.get_by_role("combobox").fill(title)
    expect(tab.dialog.get_by_role("option").first).to_contain_text(title)
    tab.page.keyboard.press("Enter")


def test_a_session_is_archived_restored_mended_and_deleted(tab, world):
    world.commit({".gitignore": ".env\n.venv/\n", ".splashdeck.toml": SETUP})
    folder = str(world.repo)
    world.call("projects/trust", folder=folder, digest=world.call("projects/file", folder=folder)["digest"])
    session = tab.start_session()
    root, card = Path(session["folder"]), tab.page.get_by_role("region", name="Archived")
    tab.turn(s.shell("echo secret > .env"), s.say("Done."), prompt="Keep a secret")
    command(tab, "Archive the session")
    expect(card).to_contain_text("Archived ·")
    expect(tab.prompt).to_be_hidden()
    assert not root.exists()
    tab.check_accessibility()

    tab.sidebar.get_by_role("link", name="shop").click()
    command(tab, "Remove this project")
    tab.button("Remove").click()
    expect(tab.sidebar).not_to_contain_text("shop")
    tab.sidebar.get_by_role("link", name="Library").click()
    tab.page.get_by_label("Project", exact=True).select_option(label="shop (removed)")
    tab.page.get_by_role("link", name="Keep a secret").click()

    tab.button("Restore").click()
    expect(tab.sidebar).to_contain_text("shop")
    expect(tab.transcript).to_contain_text("without these caches: .venv")
    tab.button("Set it up").click()
    wait_until(lambda: world.call("sessions/get", id=session["id"])["preparation"]["state"] == "done")
    assert ((root / ".env").read_text(), (root / ".venv").exists()) == ("secret\n", True)

    shutil.rmtree(root)
    expect(tab.alert.filter(has=tab.button("Restore"))).to_contain_text("is gone")
    tab.check_accessibility()
    tab.button("Restore").click()
    expect(tab.transcript).to_contain_text("had vanished")

    tab.go("/settings/storage")
    row = tab.page.get_by_role("main").get_by_role("listitem").filter(has_text="Keep a secret")
    row.get_by_role("button", name="Archive").click()
    expect(row).to_contain_text("Archived")
    tab.check_accessibility()
    row.get_by_role("button", name="Restore").click()
    expect(row).not_to_contain_text("Archived")
    row.get_by_role("link").click()

    expect(tab.prompt).to_be_visible()
    command(tab, "Delete the session")
    expect(tab.dialog).to_contain_text("The transcript, of")
    (root / "late\u202e.txt").write_text("late")
    tab.button("Delete for good").click()
    expect(tab.dialog).to_contain_text(re.compile(r"lateU\+202E\.txt.*nothing was deleted", re.DOTALL))
    tab.check_accessibility()
    tab.button("Delete for good").click()
    expect(tab.page).to_have_url(world.daemon().url + "/")
    assert not root.exists()
