"""The language of a review, by Google's Compact Language Detector 2."""

import re

import pycld2

# The opening settles the language, and the detector's time grows with the text.
_SAMPLE_CHARS = 400
# A dish's name can outvote the few other words of a short English review.
_MIN_LATIN_WORDS = 4
_MIN_PERCENT = 70
_NON_LATIN_LETTER = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u02ff\u1e00-\u1eff]")
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def detect_language(text: str) -> str | None:
    """The ISO 639-1 code of the text's main language, or None where that is unsure."""
    sample = text[:_SAMPLE_CHARS]
    try:
        is_reliable, _, languages = pycld2.detect(sample, isPlainText=True)
    except (pycld2.error, ValueError):
        # The detector refuses control characters and unassigned code points.
        sample = "".join(char if char.isprintable() else " " for char in sample)
        is_reliable, _, languages = pycld2.detect(sample, isPlainText=True)
    _, code, percent, _ = languages[0]
    if not is_reliable or code == "un":
        return None
    if code == "en":
        return "en"
    is_too_short = len(sample.split()) < _MIN_LATIN_WORDS and not _NON_LATIN_LETTER.search(sample)
    if is_too_short or percent < _MIN_PERCENT:
        return None
    iso_code: str = _ISO_CODES.get(code, code)
    return iso_code if len(iso_code) == 2 else None
