import pytest

from support.study import Learner


@pytest.fixture
def learner(tmp_path):
    return Learner(tmp_path)
