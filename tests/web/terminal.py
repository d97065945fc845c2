"""The terminal of a tab, as its user sees it."""

from playwright.sync_api import expect


class Terminal:
    def __init__(self, page):
        self.page = page
        self.region = page.get_by_role("region", name="Terminal", exact=True)
        self.rows = self.region.locator(".xterm-rows")
        self.tabs = self.region.get_by_role("tab")
        self.input = self.region.get_by_label("Terminal input")

    @staticmethod
    def use_bash(world):
        world.env["SPLASHDECK_SHELL"] = "bash"
        (world.home / ".bashrc").write_text("PS1='ready> '\n")

    def open(self):
        self.page.get_by_role("button", name="Terminal", exact=True).click()
        self.shows("ready>")
        expect(self.input).to_be_focused()

    def run(self, line):
        self.input.focus()
        self.page.keyboard.insert_text(line)
        self.page.keyboard.press("Enter")

    def shows(self, text):
        expect(self.rows).to_contain_text(text)

    def count(self, text):
        return self.rows.inner_text().count(text)
