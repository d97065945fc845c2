"""One tab of a real Chromium on a world's daemon, and the things that a user does in it."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

REPORT_VIOLATIONS = "addEventListener('securitypolicyviolation', (e) => console.error(`CSP: ${e.violatedDirective}`))"
AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
VIOLATIONS = """async (only) => (await axe.run({ preload: false, resultTypes: ["violations"], ...only })).violations
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`))"""
UNAUTHORIZED = r"status of 401"
UNREACHABLE = r"ERR_CONNECTION_(REFUSED|RESET)|ERR_EMPTY_RESPONSE|WebSocket connection to .* failed"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]


def launch(playwright, light=False):
    """`light` prefers the build without the browser's own interface, which takes a third less CPU."""
    program = (light and shutil.which("chromium-headless-shell")) or shutil.which("chromium")
    program = program or shutil.which("chromium-browser")
    assert program, "Chromium is not installed."
    return playwright.chromium.launch(executable_path=program, args=QUIET)


class Tab:
    def __init__(self, page, world):
        self.page, self.world = page, world
        self.errors, self.expected = [], []
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.prompt = page.get_by_label("Prompt", exact=True)
        self.header = page.locator("main > header")
        self.sidebar = page.get_by_role("complementary", name="Sidebar")
        self.dialog = page.get_by_role("dialog")
        self.alert = page.get_by_role("alert")
        self.transcript = page.get_by_role("region", name="Transcript")
        self.request = page.get_by_role("region", name="Permission request")
        self.changes = page.get_by_role("region", name="Changes")
        self.verification = page.get_by_role("region", name="Verification")
        self.verdict = self.verification.get_by_role("status")

    def allow_errors(self, *patterns):
        """Chromium itself logs a refused or failed request."""
        self.expected += patterns

    def unexpected_errors(self):
        return [error for error in self.errors if not any(re.search(pattern, error) for pattern in self.expected)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def entries(self, kind):
        return self.transcript.locator(f"[data-entry={kind}]")

    def go(self, path):
        self.page.goto(self.world.daemon().url + path)

    def enter_token(self, token=None):
        self.page.get_by_label("Token").fill(token or self.world.data.token.read_text())
        self.button("Sign in").click()

    def open(self, path, origin=None):
        """Arrive signed in. A sign-in holds for one origin, so a proxy in between needs its own."""
        self.page.goto(self.world.call("daemon/login_link", path=path, origin=origin))
        expect(self.page.get_by_role("main")).to_be_visible()

    def start_session(self, agent="fake", worktree=True):
        """Open a new session whose agent is connected, and return it."""
        session = self.world.call("sessions/create", folder=str(self.world.repo), agent=agent, worktree=worktree)
        self.world.call("sessions/connect", id=session["id"])
        self.open(f"/sessions/{session['id']}")
        expect(self.prompt).to_be_visible()
        return session

    @property
    def session(self):
        return self.world.show(urlsplit(self.page.url).path.rpartition("/")[2])

    def phone(self):
        self.page.set_viewport_size({"width": 390, "height": 780})

    def check_accessibility(self):
        """Run axe on the screen as it stands, in both themes."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(f"{AXE.read_text()}; undefined")
        # A theme changes only colours.
        for scheme, only in (("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}), ("light", {})):
            self.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            assert (scheme, self.page.evaluate(VIOLATIONS, only)) == (scheme, [])

    def send(self, text):
        self.prompt.fill(text)
        self.prompt.press("Enter")

    def turn(self, *steps, prompt="Go on"):
        """Play a whole turn of the fake agent."""
        ended = self.entries("turn_end").count()
        self.world.play(*steps)
        self.send(prompt)
        expect(self.entries("turn_end")).to_have_count(ended + 1)

    def land(self, button="Land on main…"):
        self.button(button).click()
        self.dialog.get_by_role("button", name="Land", exact=True).click()

    def verify(self, checks, verdict):
        self.verification.get_by_label("Checks ·").fill(checks)
        self.button("Verify").click()
        expect(self.verdict).to_contain_text(verdict)
