import pytest
from hypothesis import settings

from tests.support.scripted_model import ScriptedModel
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path.resolve())
    yield world
    world.close()


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
    assert model.problems == []
