from hypothesis import example, given, settings
from hypothesis import strategies as st

from foodwatch.text.spreadsheet import guard, unguard


@settings(derandomize=True, database=None)
@given(st.text("'=-@ \t01.ea", max_size=6))
@example("'=1")
def test_a_guarded_text_is_no_formula_and_comes_back_whole(text):
    assert not guard(text).lstrip().startswith(("=", "-", "@"))
    assert unguard(guard(text)) == text


def test_an_ordinary_apostrophe_stays():
    assert guard("'Twas the oysters") == unguard("'Twas the oysters") == "'Twas the oysters"
