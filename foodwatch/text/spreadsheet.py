"""CSV has no types, so a leading apostrophe marks text that Excel must not run or alter."""

import re

_AT_RISK = re.compile(
    r"""
    '* (                                # a mark of the text's own must survive the trip too
        [\t\r] | \s* [-+=@＝＋－＠]      # is run as a formula
        | ( 0\d+ | \d{12,}              # loses its leading zeros, or is rounded
            | \d+\.\d*0 | [\d.]+e[-+]?\d+
            | \d{1,4} [-/] \d{1,4}      # becomes a date
        ) \Z
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def guard(text: str) -> str:
    return "'" + text if _AT_RISK.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _AT_RISK.match(text) else text
