"""What a flagged review says of the illness, and in which words."""

import re
from collections.abc import Sequence

from foodwatch.records import Fact, Facts, Span

SYMPTOMS = {
    "vomiting": r"\b(?:vomit\w*|threw up|throwing up)",
    "diarrhea": r"\bdiarr?h\w+",
    "nausea": r"\bnause\w+",
}


def extract_facts(text: str, highlights: Sequence[Span]) -> Facts:
    mentions = tuple(
        Fact("symptom", name, *match.span())
        for name, pattern in SYMPTOMS.items()
        for span in highlights
        for match in re.compile(pattern, re.IGNORECASE).finditer(text, *span)
    )
    is_multiple = any(
        re.search(r"(?i)\b(?:we|both)\b", text[start:end]) for start, end in highlights
    )
    return Facts(float(is_multiple), is_multiple, None, None, mentions)
