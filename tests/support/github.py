"""A stand-in for GitHub's API, which the real `gh` reaches over a Unix socket."""

import contextlib
import json
import socketserver
import tempfile
import threading
from http.server import BaseHTTPRequestHandler


def pull(branch, **fields):
    checks = [
        {"__typename": "CheckRun", "status": "COMPLETED", "conclusion": "SUCCESS"},
        {"__typename": "CheckRun", "status": "COMPLETED", "conclusion": "FAILURE"},
        {"__typename": "CheckRun", "status": "IN_PROGRESS", "conclusion": None},
        {"__typename": "StatusContext", "state": "SUCCESS"},
    ]
    rollup = {"nodes": [{"commit": {"statusCheckRollup": {"contexts": {"nodes": checks}}}}]}
    return {
        "number": 7,
        "title": "Paint it green",
        "url": "https://github.com/acme/shop/pull/7",
        "state": "OPEN",
        "isDraft": False,
        "reviewDecision": "APPROVED",
        "headRefName": branch,
        "statusCheckRollup": rollup,
    } | fields


@contextlib.contextmanager
def github(world):
    """Yields the list of pull requests, for the test to fill. The repository fetches from GitHub's name alone."""
    pulls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            branch = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["variables"].get("headRefName")
            found = {"pullRequests": {"nodes": [each for each in pulls if each["headRefName"] == branch]}}
            body = json.dumps({"data": {"repository": found | {"defaultBranchRef": {"name": "main"}}}}).encode()
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n" + body)

    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, socketserver.UnixStreamServer(f"{folder}/gh", Handler) as server:
        (world.home / ".config/gh").mkdir(parents=True)
        (world.home / ".config/gh/config.yml").write_text(f"http_unix_socket: {folder}/gh\n")
        world.env["GH_TOKEN"] = "dummy-token"
        world.git("init", "--bare", world.root / "remote.git")
        world.git("remote", "add", "origin", "https://github.com/acme/shop.git")
        world.git("remote", "set-url", "--push", "origin", world.root / "remote.git")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield pulls
        finally:
            server.shutdown()
