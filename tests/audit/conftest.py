import pytest


@pytest.fixture(autouse=True)
def one_cheap_daily_model(isolated, monkeypatch):
    monkeypatch.setenv("FOODWATCH_DAILY_MODELS", "kwrd1")
