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
from tests.support.world import wait_until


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

    def key(self):
        return self.login().text

    def connect(self, host=None, keys=None, **headers):
        """`host` is only ever a header. It offers the right key, unless given others."""
        offered = ["splashdeck", *([self.key()] if keys is None else keys)]
        ours = socket.create_connection(("127.0.0.1", self.port))
        address = f"ws://{host or f'127.0.0.1:{self.port}'}/api"
        return connect(address, sock=ours, additional_headers=headers, subprotocols=offered)

    def call(self, method, params, **headers):
        """The reply, or the status that refused the WebSocket."""
        try:
            with self.connect(**headers) as api:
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
        assert site.request("/auth", "POST", Cookie=cookie, Origin=origin).status == 403
    assert not site.admits(Cookie=cookie)


def test_the_cookie_that_other_ports_are_sent_opens_nothing_without_the_pages_key(site):
    cookie, key = site.cookie(), site.key()
    for keys in ([], ["0" * 64], [cookie.partition("=")[2]]):
        assert not site.admits(Cookie=cookie, Origin=site.origin, keys=keys)
        assert site.request("/auth", "POST", Cookie=cookie, **{"Splashdeck-Keys": ",".join(keys)}).status == 401
    assert not site.admits(Origin=site.origin, keys=[key])
    assert site.admits(Cookie=cookie, Origin=site.origin, keys=["0" * 64, key])
    for path in ("/", "/login", "/login?code=x", "/auth"):
        answer = site.request(path, Cookie=cookie)
        assert key not in f"{answer.headers}{answer.text}"


def test_an_allowed_origin_is_served_exactly_and_with_a_secure_cookie(world):
    world.configure('[daemon]\nallowed_origins = ["https://Deck.invalid/"]')
    running = world.start("serve", "--port", "0", "--allow-origin", "https://other.invalid:8443")
    wait_until(world.data.address.exists)
    site = Site(world)
    cookie = site.cookie()
    assert "Secure" not in site.login().headers["set-cookie"]
    for host in ("deck.invalid", "other.invalid:8443"):
        link = urlsplit(world.cli("web", "--origin", f"https://{host}").out.strip())
        first, second = (site.request(f"{link.path}?{link.query}", Host=host) for _ in range(2))
        assert (link.netloc, first.headers["location"]) == (host, f"/#key={site.key()}")
        assert ("Secure" in first.headers["set-cookie"], "set-cookie" in second.headers) == (True, False)
        assert site.admits(host=host, Origin=f"https://{host}", Cookie=cookie)
    assert world.call("projects/list") == []
    assert (
        site.request("/tasks/", Host="deck.invalid", Cookie=cookie).headers["location"] == "https://deck.invalid/tasks"
    )

    for host, origin in (
        ("deck.invalid", "http://deck.invalid"),
        ("deck.invalid", "https://other.invalid:8443"),
        ("deck.invalid:8443", "https://deck.invalid:8443"),
        ("sub.deck.invalid", "https://sub.deck.invalid"),
        (f"127.0.0.1:{site.port}", "https://deck.invalid"),
    ):
        assert not site.admits(host=host, Origin=origin, Cookie=cookie)
    refused = world.cli("web", "--origin", "https://third.invalid")
    assert (refused.code, "allowed_origins" in refused.err, refused.out) == (2, True, "")
    world.cli("stop")
    world.finish(running)


def test_an_unsafe_origin_keeps_the_daemon_from_starting(world):
    world.config.write_text('[daemon]\nallowed_origins = ["http://deck.invalid"]\n')
    result = world.cli("serve", "--port", "0")
    assert (result.code, "line 2: The origin 'http://deck.invalid' is plain HTTP" in result.err) == (2, True)


def test_no_terminal_starts_for_another_origin(world, site):
    session = world.call("sessions/create", folder=str(world.repo))["id"]
    opening = {"session": session, "size": {"columns": 80, "rows": 24}}

    def open_terminal(origin):
        with site.connect(Cookie=site.cookie(), Origin=origin) as api:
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
    cookie, key = site.cookie(), {"Splashdeck-Keys": site.key()}
    world.cli("stop")
    assert Site(world).request("/auth", "POST", Cookie=cookie, **key).status == 204
    world.cli("stop")
    world.data.token.unlink()
    rotated = Site(world)
    assert (rotated.request("/auth", "POST", Cookie=cookie, **key).status, rotated.login(site.token).status) == (
        401,
        401,
    )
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
