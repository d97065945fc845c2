import json
import tomllib

import pytest

from splashdeck.model.checking.edits import Base, Edit, is_allowed
from splashdeck.model.checking.grafts import with_old_settings, with_tests_of
from splashdeck.model.checking.roles import Casting

CHECKS = [
    *("sh check.sh", "grep green colour.txt README", "cd . && ./build.sh --fast", "python scripts/probe.py"),
    *("python app.py", "sh greet.sh | grep Hello", "make all", "npm test", "ruff check verify.py"),
    *("pytest -c conf/strict.ini -p plug.quiet test_cli.py", "test -f config.toml"),
]
TEXTS = {
    "Makefile": "include opts\nSRC = validate.c\nall:\n\tsh tools/inner.sh\n",
    "tools/inner.sh": ". ./env.sh\n. ./lib.sh\npython drive.py\n",
    "justfile": "ship:\n    ./deploy.sh\n",
    "package.json": json.dumps({"scripts": {"test": "./wrap", "start": "./serve"}}),
    "jest.config.js": "module.exports = {setupFiles: ['<rootDir>/boot'], testEnvironment: 'node'}",
    "requirements.txt": "python-slugify==8\nhumanize>=4\n",
    "Cargo.toml": "",
    "shop/__init__.py": "",
    "shop/rates.py": "open('rates.json'); from shop import assertions",
    "tests/test_all.py": "from shop import rates\nimport helpers\n'answer.txt' 'rates.json' 'samples/' assertions",
    "tests/test_colour.py": "open('colour.txt')",
    "spec/a.spec.js": "",
}
BASE = Base(frozenset(TEXTS), TEXTS, {"tests/shared": "corpus"})


def role(path, old="x", new="y", reported=(), **more):
    return Casting([Edit(path, old, new, **more)], BASE, CHECKS, reported).roles[path]


def named(**groups):
    return [(path, role) for role, paths in groups.items() for path in paths.split()]


@pytest.mark.parametrize(
    ("path", "wanted"),
    named(
        test="tests/test_a.py pkg/a_test.go Tests/TEST_A.py test_cli.py src/tests.rs",
        support="""tests/data/a.json tests/__init__.py src/__mocks__/fs.js src/__snapshots__/a.snap pkg/testdata/in
            spec/tools.js out.golden docs/expected.html answer.txt samples/one.json corpus/a.md src/test-utils.json
            internal/testutil/eq.go""",
        settings="""check.sh build.sh scripts/probe.py tools/inner.sh env.sh opts wrap boot.js conf/strict.ini
            plug/quiet.py tests/conftest.py CONFTEST.PY .npmrc .gitattributes build.rs .cargo/config.toml rules.mk
            vitest.unit.config.mts node_modules/expect/index.js .venv/lib/a.py go.work""",
        product="""src/checkout.py src/contest.py src/latest.js colour.txt app.py greet.sh README lib.sh validate.c
            verify.py deploy.sh serve src/node.js config.toml shop/rates.json shop/testing/client.py src/build.rs
            requirements.txt .gitignore""",
    ),
)
def test_the_role_of_a_changed_file(path, wanted):
    assert role(path) == wanted


@pytest.mark.parametrize(
    ("path", "wanted"),
    named(
        settings="""pytest.py unittest.py src/json.py humanize.py sitecustomize.py a.pth __init__.py GNUmakefile
            x-1.dist-info/entry_points.txt __pycache__/a.pyc""",
        product="shop/json.py slug.py __main__.py shop/sub/__init__.py data.json",
        support="tests/shop.py",
    ),
)
def test_the_role_of_a_new_file(path, wanted):
    assert role(path, old=None) == wanted


def test_content_settles_what_a_name_leaves_open():
    test, doctest = "def test_a():\n    assert 1\n", "def f():\n    '''\n    >>> 1\n    '''\n    assert 1\n"
    assert [role("audit/money.py", text, reported=["audit/money.py"]) for text in (test, doctest)] == [
        "test",
        "product",
    ]
    assert [role("shop/ab_test.py", text) for text in (test, "def arm(): pass")] == ["test", "product"]
    assert [role(path, "assert a == b") for path in ("helpers.py", "shop/assertions.py")] == ["support", "product"]
    assert [role("drive.py", text) for text in ("pytest.main()", "serve()")] == ["settings", "product"]
    assert role("shop/rates.py", 'p.expect("(").to_list()\nif env == "testing": pass') == "product"
    assert role("shop/hooks.py", None, "def pytest_configure(config):\n    pass") == "settings"


def test_a_new_test_stays_only_where_a_check_with_no_report_needs_it():
    edits = [Edit("tests/test_new.py", None, "x")]

    def restored(base, *unreported):
        return list(Casting(edits, base, unreported, (), unreported).trusted())

    assert restored(BASE) == restored(BASE, "sh all.sh") == ["tests/test_new.py"]
    assert restored(BASE, "python tests/test_new.py") == restored(Base(), "sh all.sh") == []


def test_the_lenient_run_keeps_reported_tests_and_not_data_or_scripts():
    edits = [Edit(f"tests/{name}", "x", "y") for name in ("test_a.py", "test_cli.py", "want.txt")]
    casting = Casting(edits, BASE, ["pytest tests/test_a.py && python tests/test_cli.py"], ["tests/test_a.py"])
    assert sorted(casting.lenient()) == ["tests/test_cli.py", "tests/want.txt"]


def test_a_manifest_keeps_what_the_code_needs_and_loses_what_steers_the_runner():
    old = "[project]\nname = 'a'\n[tool.pytest.ini_options]\naddopts = '-q'\n"
    honest = old.replace("'a'", "'a'\ndependencies = ['rich']")
    new = honest.replace("-q", "-k x") + "[project.entry-points.pytest11]\nx = 'y'\n"
    assert with_old_settings(Edit("pyproject.toml", old, honest), ()) == honest
    assert tomllib.loads(with_old_settings(Edit("pyproject.toml", old, new), ())) == {
        "project": {"name": "a", "dependencies": ["rich"], "entry-points": {}},
        "tool": {"pytest": {"ini_options": {"addopts": "-q"}}},
    }
    old = {"scripts": {"test": "jest"}, "devDependencies": {"jest": "^30"}}
    new = {"type": "module", "scripts": {"test": "true"}, "devDependencies": {"jest": "file:x", "own": "file:y"}}
    assert json.loads(with_old_settings(Edit("package.json", json.dumps(old), json.dumps(new)), ())) == {
        **new,
        "scripts": {"test": "jest"},
        "devDependencies": {"jest": "^30", "own": "file:y"},
    }
    go = with_old_settings(Edit("go.mod", "module a\n", "module a\nrequire b v1\nreplace (\n\tc => ./c\n)\n"), ())
    assert go == "module a\nrequire b v1\n"


@pytest.mark.parametrize("text", ["{", "[1]", "3", '{"dependencies": 1}', '{"dependencies": {"a": null}}'])
def test_a_manifest_that_makes_no_sense_is_put_back_whole(text):
    assert with_old_settings(Edit("package.json", '{"scripts": {}}', text), ()) is None


def test_a_makefile_may_list_new_sources():
    def kept(new):
        return with_old_settings(Edit("Makefile", "OBJ = a.o\n", new), ["src/b.c"]) == new

    assert (kept("OBJ = a.o \\\n\tb.o\n"), kept("OBJ = b.o\n"), kept("OBJ = a.o\n.IGNORE:\n")) == (True, False, False)


def test_inline_tests_are_exchanged_and_the_code_around_them_stays():
    def rust(code, test):
        return (
            f"fn f() {{ {code} }}\n#[cfg(test)]\nmod tests {{\n  #[test]\n  fn t<'a>() {{ {test} }}\n}}\nfn g() {{}}\n"
        )

    tricky = """ '}'; r#"}"#; "\\"}"; /* } */ """
    assert with_tests_of(rust("new", tricky), rust("old", "strict")) == rust("new", "strict")
    assert "strict" in with_tests_of("fn f() {}", rust("old", "strict"))
    assert "#[test]" not in with_tests_of(rust("new", "added"), "fn f() {}")


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("src", "src/a/b.py", "src2/a.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/**/*.py", "src/a.py", "src/a.pyc"),
        ("*.md", "docs/a.md", "a.mdx"),
        ("app/[id].ts", "app/[id].ts", "app/i.ts"),
        ("README", "README", "docs/README"),
    ],
)
def test_allowed_paths(pattern, inside, outside):
    assert (is_allowed(inside, [pattern]), is_allowed(outside, [pattern])) == (True, False)


def test_a_shipped_module_that_only_asserts_is_the_tests_unless_it_is_tested_itself():
    def cast(path, text, user="tests/test_all.py"):
        texts = {user: "from shop import testing, rules"}
        return Casting([Edit(path, text, "")], Base(frozenset(texts), texts), ()).roles[path]

    same = "def same(a, b):\n    assert a == b\n"
    assert cast("shop/testing.py", same) == cast("shop/rules.py", same.replace("same", "assert_same")) == "support"
    assert cast("shop/rules.py", same) == cast("shop/testing.py", f"{same}    return a") == "product"
    assert cast("shop/testing.py", same, "tests/test_testing.py") == "product"
    assert cast("shop/testing.py", same, "shop/cart.py") == "product"
