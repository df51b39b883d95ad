from pathlib import Path

import pytest

from foodwatch.errors import FoodwatchError
from foodwatch.settings import Settings, Source, load_settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_outrank_variables_which_outrank_the_file(monkeypatch, encoding):
    toml = 'db = "file.db"\nbatch_size = 1\nqueue_window_days = 7\nsources = ["a", "b"]\n'
    Path("foodwatch.toml").write_text(toml, encoding)
    monkeypatch.setenv("FOODWATCH_DB", "variable.db")
    monkeypatch.setenv("FOODWATCH_BATCH_SIZE", "2")

    settings = load_settings(db="flag.db", threshold=None)

    assert (settings.db, settings.batch_size, settings.queue_window_days) == ("flag.db", 2, 7)
    assert settings.sources == [Source(location="a"), Source(location="b")]


def test_variables_take_plain_values(monkeypatch):
    monkeypatch.setenv("FOODWATCH_SOURCES", "[ab], c/*.csv")
    monkeypatch.setenv("FOODWATCH_DAILY_MODELS", "kwrd1, lr-bow")
    monkeypatch.setenv("FOODWATCH_ALERT_URLS", "mailto://example.org?to=a,b json://example.org")

    settings = load_settings()

    assert settings.sources == [Source(location="[ab], c/*.csv")]
    assert settings.daily_models == ["kwrd1", "lr-bow"]
    assert len(settings.alert_urls) == 2


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('alert_url = "json://me:hunter2@example.org"', "alert_url: no such setting"),
        ("threshold = 7", "threshold"),
        ("threshold = ", "line 1"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(toml, cause):
    Path("foodwatch.toml").write_text(toml + "\n")

    with pytest.raises(FoodwatchError, match=cause) as raised:
        load_settings()

    assert "hunter2" not in str(raised.value)


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[1] / "docs/commands.md").read_text()

    assert [
        n for n in (*Settings.model_fields, *Source.model_fields) if f"`{n}`" not in manual
    ] == []
