import pytest

from tests.support.checking import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve())
