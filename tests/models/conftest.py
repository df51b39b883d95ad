from functools import cache

import pytest

from foodwatch.models import registry
from foodwatch.models.interface import TrainingOptions
from foodwatch.models.starter import starter_bundles
from tests.support.training import invent_reviews


@pytest.fixture(scope="session")
def invent():
    return invent_reviews


@pytest.fixture(scope="session")
def trained(tiny_base):
    @cache
    def train(name):
        base = tiny_base if name == "mil-cascade" else None
        return registry.train(name, invent_reviews(90), TrainingOptions(base=base, epochs=20))

    return train


@pytest.fixture(scope="session")
def starters():
    return {bundle.model: bundle for bundle in starter_bundles()}


@pytest.fixture(scope="session")
def starter(starters):
    return cache(lambda name: registry.load(starters[name]))
