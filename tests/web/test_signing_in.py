from playwright.sync_api import expect

from tests.web.browser import UNAUTHORIZED, UNREACHABLE


def test_a_link_signs_in_once_and_lands_on_its_project(tab, world):
    link = world.cli("web", world.repo, "--no-open").out.strip()
    tab.page.goto(link)
    expect(tab.page.get_by_role("main")).to_contain_text("shop")
    assert ("?project=" in tab.page.url, "#" in tab.page.url) == (True, False)

    other = tab.page.context.new_page()
    other.goto(tab.page.url)
    expect(other.get_by_role("main")).to_contain_text("shop")
    for page in (tab.page, other):
        page.evaluate(
            "for (const s of [localStorage, sessionStorage]) s['splashdeck.private.a'] = s['splashdeck.a'] = 1"
        )

    tab.button("Sign out").click()
    for page in (tab.page, other):
        expect(page.get_by_label("Token")).to_be_visible()
        kept = page.evaluate("[localStorage, sessionStorage].flatMap(Object.keys).filter((key) => key.endsWith('.a'))")
        assert kept == ["splashdeck.a"] * 2
    tab.page.goto(link)
    expect(tab.alert).to_contain_text("expired or was already used")
    tab.go("/")
    expect(tab.page.get_by_label("Token")).to_be_visible()


def test_a_wrong_token_is_refused_and_the_right_one_leads_only_to_this_server(tab, world):
    tab.allow_errors(UNAUTHORIZED)
    tab.go("/login?next=//127.0.0.1:1/")
    tab.enter_token("wrong")
    expect(tab.alert).to_contain_text("not this server's token")
    assert tab.page.context.cookies() == []

    tab.enter_token()
    expect(tab.page.get_by_role("heading", name="Add your first project")).to_be_visible()
    assert tab.page.url == f"{world.daemon().url}/"

    # The cookie alone, as a browser has it that signed in before there were keys.
    tab.allow_errors(UNREACHABLE)
    tab.page.evaluate("localStorage.clear()")
    tab.go("/tasks")
    tab.enter_token()
    expect(tab.page.get_by_role("heading", name="No tasks yet")).to_be_visible()


def test_the_theme_is_the_servers_until_the_user_chooses(tab, world):
    world.config.write_text('theme = "dark"\n')
    tab.open("/")
    root = tab.page.locator("html")
    expect(root).to_have_css("color-scheme", "dark")
    tab.button("Theme: dark. Switch to system").click()
    tab.button("Theme: system. Switch to light").click()
    tab.page.reload()
    expect(tab.page.get_by_role("heading", name="Add your first project")).to_be_visible()
    expect(root).to_have_css("color-scheme", "light")
