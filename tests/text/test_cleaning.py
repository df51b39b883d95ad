import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foodwatch.text.cleaning import clean_text, storable


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("Ill.<br>Avoid<BR />it", "Ill.\nAvoid\nit"),
        ("Ill.</p><p>Avoid", "Ill.\nAvoid"),
        ("Fish &amp; chips, I&#39;m ill &#x1F922;", "Fish & chips, I'm ill 🤢"),
        ("I&amp;#39;m ill&lt;br&gt;", "I'm ill\n"),
        ("a\0b\ud83dc&#0;&#xD83D;", "a\ufffdb\ufffdc\ufffd\ufffd"),
    ],
)
def test_a_scrapers_leftovers_become_the_text_they_stand_for(raw, clean):
    assert clean_text(raw) == clean


@pytest.mark.parametrize(
    "text", ["salt&notes", "B&B; fine", "<3 but 2 < 5 > 4", "<script>x</script>", " a\r\nb 😀 "]
)
def test_what_a_person_wrote_is_left_alone(text):
    assert clean_text(text) == text


def test_storable_replaces_only_what_a_database_refuses():
    assert storable("&amp;<br>\0\udc00") == "&amp;<br>\ufffd\ufffd"


@settings(derandomize=True, database=None)
@given(st.text(st.characters() | st.sampled_from("\0\ud83d\ude00&#;0")))
def test_any_text_becomes_storable(text):
    assert b"\0" not in clean_text(text).encode()
