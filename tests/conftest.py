import ast
import gc
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.support import blocking, preloaded
from tests.support.far import far_from
from tests.support.hub.server import serving
from tests.support.scripted_model import ScriptedModel
from tests.support.world import World

# At the usual threshold, looking for cycles is an eighth of what a test costs in this process.
gc.set_threshold(50_000)
# A suite that was started in the background ignores SIGINT, and so would every command that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


def _parse_undisturbed(*arguments, parse=ast.parse, **options):
    """Before 3.11.5, a parse fails if garbage is collected in it whose finalizer has a traceback formatted."""
    resume = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        return parse(*arguments, **options)
    finally:
        resume()


if sys.version_info < (3, 11, 5):
    ast.parse = _parse_undisturbed


def pytest_addoption(parser):
    parser.addoption("--fresh", action="store_true", help="run every test as if it had the mark `fresh`")


def pytest_collection_modifyitems(items):
    """The quick ones come last, so that no core waits for a slow one at the end."""
    items.sort(key=lambda item: item.nodeid.split("/")[1] in ("git", "model", "parsers", "store", "system"))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def world(tmp_path, request):
    is_fresh = request.config.getoption("--fresh") or request.node.get_closest_marker("fresh")
    is_fresh = is_fresh or sys.platform != "linux"
    blocks = tmp_path.with_name(f"{tmp_path.name}.blocks")
    preloaded.watching = {"report": str(blocks)}
    world = World(tmp_path.resolve(), subprocess.Popen if is_fresh else preloaded.start)
    yield world
    preloaded.watching = None
    world.close()
    blocking.require_none(blocks)


@pytest.fixture
def hub(world):
    """GitHub, for the world's `gh`."""
    with serving(world.home, world.env) as hub:
        yield hub


@pytest.fixture
def far(world):
    """A second world, which `world` reaches with `ssh box`."""
    with far_from(world) as far:
        yield far


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
    assert model.problems == []
