"""The language of a review, by Google's Compact Language Detector 2."""

import re

import pycld2

# The opening settles the language, and the detector's time grows with the text.
_SAMPLE_CHARS = 400
_MIN_PERCENT = 70
# On a few words of English, or a dish's name, the detector may settle on Danish or Breton. So it
# must see several words to be believed, and more for a language that reviews seldom use.
_MIN_WORDS = {"es": 5, "fr": 8, "de": 8, "it": 8, "pt": 8, "vi": 8}
_MIN_WORDS_OTHERWISE = 15
_LETTER = re.compile(r"[^\W\d_]")
_NON_LATIN_LETTER = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u02ff\u1e00-\u1eff\uff21-\uff5a]")
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


def detect_language(text: str) -> str | None:
    """The ISO 639-1 code of the text's main language, or None where that is unsure."""
    sample = text[:_SAMPLE_CHARS]
    code = _detect(sample, is_best_effort=False)
    if code == "en":
        return code
    if _is_mostly_non_latin(sample):
        # It cannot be English, so the detector's best guess beats none.
        code = code or _detect(sample, is_best_effort=True)
        return None if code == "en" else code
    words = sum(word[0].isalpha() for word in sample.split())
    return code if code and words >= _MIN_WORDS.get(code, _MIN_WORDS_OTHERWISE) else None


def _detect(sample: str, is_best_effort: bool) -> str | None:
    try:
        is_reliable, _, languages = pycld2.detect(
            sample, isPlainText=True, bestEffort=is_best_effort
        )
    except (pycld2.error, ValueError):
        # The detector refuses control characters and unassigned code points.
        sample = "".join(char if char.isprintable() else " " for char in sample)
        is_reliable, _, languages = pycld2.detect(
            sample, isPlainText=True, bestEffort=is_best_effort
        )
    _, code, percent, _ = languages[0]
    if not is_reliable or code == "un" or (code != "en" and percent < _MIN_PERCENT):
        return None
    iso_code: str = _ISO_CODES.get(code, code)
    return iso_code if len(iso_code) == 2 else None


def _is_mostly_non_latin(sample: str) -> bool:
    if sample.isascii():
        return False
    non_latin = len(_NON_LATIN_LETTER.findall(sample))
    return non_latin > 1 and 2 * non_latin > len(_LETTER.findall(sample))
