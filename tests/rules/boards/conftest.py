import pytest

from tests.rules.boards.naive import MODELS


@pytest.fixture(params=MODELS, scope="session")
def model(request):
    return MODELS[request.param]
