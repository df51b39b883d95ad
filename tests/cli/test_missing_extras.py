"""Without an optional package, a command says which extra to install."""

import sys

import pytest

from foodwatch.errors import FoodwatchError
from foodwatch.models.neural.pretrained import Pretrained
from tests.support.department import foodwatch


def test_postgresql_names_its_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    error = foodwatch("queue", "--db", f"postgresql:///unused?host={tmp_path}").err
    assert 'pip install ".[postgres]"' in error


def test_a_pretrained_encoder_names_its_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(FoodwatchError, match="`train` extra"):
        Pretrained.open(str(tmp_path))
