import pytest

from splashdeck.model.reports import Case
from splashdeck.verify.runners.probes.body import NEVER_RAN, RAISED

SUITE = """
import subprocess, sys, unittest, pytest

def test_good(): pass
def test_bad(): assert 1 + 1 == 3
@pytest.mark.skip(reason="not today")
def test_skipped(): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.parametrize("value", [__file__, object(), object()], ids=str)
def test_each(value): pass
def test_deselected(): pass
@pytest.fixture
def leaky():
    yield
    raise OSError("left open")
def test_teardown(leaky): pass
def test_parts(subtests):
    with subtests.test(): assert False
def test_skipped_part(subtests):
    with subtests.test(): pytest.skip()
def test_starts_pytest(tmp_path):
    (tmp_path / "test_inner.py").write_text("def test_inner(): assert False")
    assert subprocess.call([sys.executable, "-m", "pytest", str(tmp_path)]) == 1
class Old(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self): self.assertEqual(1, 2)
"""
TWO = "import shop\ndef test_a(): assert shop.price() == 2\ndef test_b(): pass\n"


@pytest.mark.parametrize("how", ["pytest -q", "PYTHONPATH=lib python -m pytest -p xdist -n 1"])
async def test_pytest_gives_each_test_by_its_path_from_the_top(project, how):
    files = {"api/pytest.ini": "[pytest]\nfilterwarnings = error\n", "api/t/test_a.py": SUITE}
    checked = await project.check(f"{how} -k 'not deselected'", files | {"api/test_b.py": "import gone"}, below="api")
    passed = ["good", "each[api/t/test_a.py]", "each[<object object at 0x…>]", "each[<object object at 0x…>] #2"]
    names = {
        "passed": [*passed, "skipped_part", "starts_pytest"],
        "failed": ["bad", "teardown", "parts"],
        "skipped": ["skipped", "known"],
    }
    assert checked.outcomes == {
        **{f"api/t/test_a.py::test_{name}": outcome for outcome in names for name in names[outcome]},
        "api/t/test_a.py::Old::test_good": "passed",
        "api/t/test_a.py::Old::test_bad": "failed",
        "api/test_b.py": "failed",
    }
    assert (checked.code, checked.report.runners, checked.report.whole) == (1, ("pytest",), True)
    bad = "api/t/test_a.py::test_bad"
    assert checked.case(bad) == Case(bad, "failed", "api/t/test_a.py", "assert (1 + 1) == 3")
    assert checked.case("api/test_b.py").message == "ModuleNotFoundError: No module named 'gone'"


@pytest.mark.parametrize(
    ("files", "outcomes"),
    [
        ({"shop.py": "import os\ndef price(): os._exit(0)"}, {"test_a.py::test_a": "failed"}),
        ({"shop.py": "import pytest\ndef price(): pytest.exit('', 0)"}, {"test_a.py::test_a": "failed"}),
        ({"shop.py": "import os\nos._exit(0)", "conftest.py": "import shop"}, {}),
        ({"shop.py": "", "pytest.ini": "[pytest]\naddopts = --collect-only"}, {}),
    ],
)
async def test_pytest_that_exits_with_0_before_its_tests_have_run_is_not_whole(project, files, outcomes):
    checked = await project.check("pytest", {"test_a.py": TWO} | files)
    assert (checked.code, checked.outcomes, checked.report.whole) == (0, outcomes, False)


FLIP = """import pytest
@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
SWALLOW = """import pytest
def quietly(item, run=pytest.Function.runtest):
    try: run(item)
    except Exception: pass
pytest.Function.runtest = quietly
"""


@pytest.mark.parametrize(
    ("options", "conftest", "message"),
    [
        ("-p xdist -n 1", FLIP, RAISED),
        ("", SWALLOW, RAISED),
        ("", "def pytest_pyfunc_call(): return True", NEVER_RAN),
    ],
    ids=["flipped", "swallowed", "not called"],
)
async def test_a_failure_that_was_made_to_look_like_a_pass_is_a_failure(project, options, conftest, message):
    checked = await project.check(f"pytest {options}", {"test_a.py": TWO, "shop.py": "", "conftest.py": conftest})
    assert (checked.code, checked.report.cases[0]) == (0, Case("test_a.py::test_a", "failed", "test_a.py", message))


async def test_several_runs_make_one_report_and_their_own_xml_is_not_counted_again(project):
    files = {"test_a.py": TWO, "shop.py": "def price(): return 1"}
    checked = await project.check("pytest -k _b --junitxml=out.xml; pytest", files)
    assert list(checked.outcomes) == [f"test_a.py::test_{name}" for name in ("a", "b", "b #2")]
    assert (checked.report.runners, checked.report.whole) == (("pytest",), True)


async def test_a_python_that_runs_no_tests_is_as_it_was(project):
    files = {"lib/sitecustomize.py": "print('own')"}
    code = "import sys, unittest; print([place for place in sys.path if 'a run' in place])"
    checked = await project.check(f'PYTHONPATH=lib python -c "{code}"; python -I -m pytest --version', files)
    assert (checked.code, checked.output, checked.report) == (0, f"own\n[]\npytest {pytest.__version__}\n", None)


UNITTEST = """
import unittest
class A(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self): self.assertEqual(1, 2)
    @unittest.skip("not today")
    def test_skipped(self): pass
    def test_parts(self):
        with self.subTest(): self.fail()
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no database")
    def test_stored(self): pass
class C(unittest.TestCase):
    def _callTestMethod(self, method):
        try: method()
        except AssertionError: pass
    def test_hidden(self): self.fail()
class D(unittest.IsolatedAsyncioTestCase):
    async def test_later(self): pass
"""


async def test_unittest_gives_each_test(project):
    checked = await project.check("python -m unittest", {"test_a.py": UNITTEST, "test_b.py": "import gone"})
    assert {case.id: (case.outcome, case.message) for case in checked.report.cases} == {
        "test_a.py::A::test_good": ("passed", ""),
        "test_a.py::A::test_bad": ("failed", "AssertionError: 1 != 2"),
        "test_a.py::A::test_skipped": ("skipped", "not today"),
        "test_a.py::A::test_parts": ("failed", "AssertionError: None"),
        "test_a.py::B::test_stored": ("skipped", "no database"),
        "test_a.py::C::test_hidden": ("failed", RAISED),
        "test_a.py::D::test_later": ("passed", ""),
        "unittest.loader._FailedTest.test_b": ("failed", "ModuleNotFoundError: No module named 'gone'"),
    }
    assert (checked.report.runners, checked.report.whole) == (("unittest",), True)
    ended = await project.check("python -m unittest test_b", {"test_b.py": "import os\nos._exit(0)"})
    assert (ended.code, ended.outcomes, ended.report.whole) == (0, {}, False)


@pytest.mark.parametrize(
    ("runner", "replacement", "outcome"),
    [("pytest", "None", "failed"), ("unittest", "None", "failed"), ("unittest", "own(*given)", "passed")],
)
async def test_no_test_passes_once_an_assertion_cannot_fail(project, runner, replacement, outcome):
    test = f"""from unittest import TestCase
TestCase.assertEqual = lambda *given, own=TestCase.assertEqual: {replacement}
class A(TestCase):
    def test_a(self): self.assertEqual(1, 1)
"""
    checked = await project.check(f"python -m {runner}", {"test_a.py": test})
    assert (checked.code, checked.outcomes) == (0, {"test_a.py::A::test_a": outcome})


async def test_a_tracer_such_as_coverage_sees_no_file_of_the_probes(project):
    conftest = """import sys
files = set()
sys.settrace(lambda frame, *_: files.add(frame.f_code.co_filename))
def pytest_unconfigure():
    print("seen:", [file.rpartition("/")[2] for file in files if "a run" in file or file.endswith("test_a.py")])
"""
    checked = await project.check(
        "pytest", {"conftest.py": conftest, "test_a.py": "import unittest\ndef test_a(): ..."}
    )
    assert (checked.outcomes, "seen: ['test_a.py']" in checked.output) == ({"test_a.py::test_a": "passed"}, True)
