import pytest

from splashdeck.model.checking.edits import Base, Edit
from splashdeck.model.checking.roles import Casting

CODE = "one = 1\ntwo = 2\n"


def trusted(test, text, old, *new, code=CODE):
    edits = [Edit(old, CODE, None), *(Edit(path, None, code) for path in new), Edit(test, text, "anything")]
    return Casting(edits, Base(), ()).trusted()[test]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from shop.a import f\nassert f() == 'shop.a'", "from shop.core.b import f\nassert f() == 'shop.a'"),
        ("import shop.a\nshop.a.f('shop.a.f')", "import shop.core.b\nshop.core.b.f('shop.a.f')"),
        ("import shop.a as x", "import shop.core.b as x"),
        ("from shop import (\n  a,  # it\n  ab as c,\n)", "from shop.core import b as a; from shop import ab as c"),
        ("patch('shop.a.f')", "patch('shop.core.b.f')"),
        ("from shop.ab import a\na.f()", None),
    ],
)
def test_the_bases_python_tests_follow_a_moved_module(before, after):
    assert trusted("tests/test_a.py", before, "src/shop/a.py", "src/shop/core/b.py") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import { f } from "../src/a.js"; f("../src/a.js")', 'import { f } from "../lib/b.js"; f("../src/a.js")'),
        ("jest.mock('../src/a'); require('../src/ab')", "jest.mock('../lib/b'); require('../src/ab')"),
    ],
)
def test_the_bases_script_tests_follow_a_moved_module(before, after):
    assert trusted("test/a.test.ts", before, "src/a.ts", "lib/b.ts") == after


def test_a_package_moves_with_its_modules():
    edits = [Edit("shop/__init__.py", "", None), Edit("store/__init__.py", None, "")]
    edits += [Edit("shop/a.py", CODE, None), Edit("store/a.py", None, CODE)]
    edits += [Edit("test_a.py", "from shop import NAME\nfrom shop.a import f", None)]
    assert Casting(edits, Base(), ()).trusted() == {"test_a.py": "from store import NAME\nfrom store.a import f"}


def test_no_test_is_led_to_a_stand_in():
    test = ("tests/test_a.py", "from shop.a import f", "shop/a.py")
    assert trusted(*test, "shop/b.py") == "from shop.b import f"
    assert trusted(*test, "shop/b.py", code="f = int") is None
    assert trusted(*test, "shop/b.py", "shop/copy_of_b.py") is None
    assert trusted(*test, "tests/b.py") is None
