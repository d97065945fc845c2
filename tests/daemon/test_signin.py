import http.client
import json
import socket
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from splashdeck import __version__
from splashdeck.daemon.routes import routes


class Site:
    def __init__(self, world):
        self.port = world.daemon().port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.token = world.data.token.read_text().strip()

    def request(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def login(self, token=None, **headers):
        return self.request("/login", "POST", urlencode({"token": token or self.token}), **headers)

    def cookie(self):
        return self.login().headers["set-cookie"].partition(";")[0]

    def call(self, method, params, host=None, **headers):
        """The reply, or the status that refused the WebSocket. `host` is only ever a header."""
        ours = socket.create_connection(("127.0.0.1", self.port))
        try:
            with connect(f"ws://{host or f'127.0.0.1:{self.port}'}/api", sock=ours, additional_headers=headers) as api:
                api.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
                return json.loads(api.recv())
        except InvalidStatus as refusal:
            return refusal.response.status_code

    def admits(self, **headers):
        return self.call("hello", {"version": __version__}, **headers) != 403


@pytest.fixture
def site(world):
    return Site(world)


def test_the_token_gives_a_strict_http_only_cookie_that_is_not_the_token(site):
    cookie = site.login(f" {site.token}\n").headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=strict" in cookie, site.token in cookie) == (True, True, False)
    page = site.request("/sessions/any", Cookie=site.cookie())
    assert (page.status, "default-src 'none'; script-src 'self';" in page.headers["content-security-policy"]) == (
        200,
        True,
    )
    assert [site.login(wrong).status for wrong in ("wrong", "é", "x" * 5000)] == [401, 401, 413]


def test_only_login_and_assets_answer_without_a_token(site):
    answers = {
        (route.path, method): site.request(route.path.replace("{id}", "x"), method)
        for route in routes(None, lambda socket: None)
        for method in ("GET", "POST")
    }
    assert {key for key, response in answers.items() if response.status != 401} == {("/login", "GET")}
    assert not any(site.token in response.text for response in answers.values())
    assert not site.admits()
    assert site.request("/assets/../../__init__.py").status == 404
    assert site.request("/tasks/x", Accept="text/html").headers["location"] == "/login?next=/tasks/x"


def test_a_websocket_from_another_origin_is_refused_despite_a_valid_cookie(site):
    cookie = site.cookie()
    assert site.admits(Cookie=cookie, Origin=site.origin)
    for origin in (
        "http://other.invalid",
        "null",
        f"http://127.0.0.1:{site.port + 1}",
        f"http://localhost:{site.port}",
    ):
        assert not site.admits(Cookie=cookie, Origin=origin)
        assert site.login(Origin=origin).status == 403
    assert not site.admits(Cookie=cookie)


def test_no_terminal_starts_for_another_origin(world, site):
    session = world.call("sessions/create", folder=str(world.repo))["id"]
    opening = {"session": session, "size": {"columns": 80, "rows": 24}}

    def open_terminal(origin):
        headers = {"Cookie": site.cookie(), "Origin": origin}
        with connect(f"ws://127.0.0.1:{site.port}/api", additional_headers=headers) as api:
            for method, params in (("hello", {"version": __version__}), ("terminals/open", opening)):
                api.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
                next(message for message in map(json.loads, api) if "id" in message)

    for origin in ("http://other.invalid", "null", f"http://127.0.0.1:{site.port + 1}"):
        with pytest.raises(InvalidStatus, match="403"):
            open_terminal(origin)
    assert world.call("terminals/list") == []
    open_terminal(site.origin)
    assert len(world.call("terminals/list")) == 1


@pytest.mark.parametrize("host", ["other.invalid", "127.0.0.1.other.invalid", "localhost.other.invalid:4780"])
def test_a_foreign_host_is_refused_on_every_route_even_if_the_origin_matches(site, host):
    headers = {"Origin": f"http://{host}", "Cookie": site.cookie(), "Authorization": f"Bearer {site.token}"}
    paths = [route.path for route in routes(None, lambda socket: None)]
    assert {site.request(path, Host=host, **headers).status for path in [*paths, "/assets/x"]} == {403}
    assert not site.admits(host=host, **headers)


def test_a_tunnel_on_another_local_port_works(site):
    assert site.admits(host="localhost:9999", Origin="http://localhost:9999", Cookie=site.cookie())


def test_web_opens_a_link_that_signs_in_once(world, site):
    browser = world.program("browser", f'echo "$1" > {world.root / "opened"}')
    result = world.cli("web", env={"BROWSER": str(browser)})
    link = urlsplit((world.root / "opened").read_text().strip())
    first, second = (site.request(f"{link.path}?{link.query}") for _ in range(2))
    assert (first.headers["location"].partition("=")[0], "set-cookie" in first.headers) == ("/?project", True)
    assert (second.headers["location"], "set-cookie" in second.headers) == ("/login?expired=1", False)
    assert site.token not in result.out + result.err


def test_a_restart_keeps_browsers_signed_in_and_a_new_token_signs_them_out(world, site):
    cookie = site.cookie()
    world.cli("stop")
    assert Site(world).request("/auth", Cookie=cookie).status == 204
    world.cli("stop")
    world.data.token.unlink()
    rotated = Site(world)
    assert (rotated.request("/auth", Cookie=cookie).status, rotated.login(site.token).status) == (401, 401)
    assert rotated.cookie().partition("=")[0] != cookie.partition("=")[0]


def test_a_link_in_place_of_the_token_is_refused(world):
    world.data.prepare()
    world.data.token.symlink_to(world.home / "elsewhere")
    result = world.cli("status")
    assert (result.code, "symbolic link" in result.err, (world.home / "elsewhere").exists()) == (2, True, False)


def test_it_listens_on_loopback_alone(world):
    listening = [
        each.laddr.ip for each in psutil.Process(world.daemon().pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_a_wrong_call_gets_a_clear_error(site):
    def error(method, params):
        return site.call(method, params, Authorization=f"Bearer {site.token}")["error"]["message"]

    assert error("hello", {"version": "0.0.1"}) == f"The daemon is Splashdeck {__version__}, and this is 0.0.1."
    assert error("sessions/list", {}) == "A connection begins with hello."
    assert error("sessions/create", {"folder": 3}) == "Expected `str`, got `int` - at `$.folder`"
    assert error("nothing", {}) == "There is no method nothing"
