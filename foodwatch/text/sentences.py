"""Sentences, as exact spans of the text.

spaCy's tokens tell a full stop from the dot in "Dr." or "$12.50". Its own sentencizer is not used,
because reviewers also end sentences with line breaks, dots and emoji.
"""

import re
from collections.abc import Iterator

from foodwatch.records import Span
from foodwatch.text.tokens import split_chunk

LONGEST_SENTENCE = 600
"""Characters. A longer run-on is cut between words, so that every model can read all of it."""

_EMOJI = "\u2600-\u27bf\U0001f000-\U0001faff"
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_CHUNK_WITH_MARK = re.compile(rf"(?<!\S)\S*?[.!?…。！？{_EMOJI}]\S*")
_STOP = re.compile(r"[.!?]*[!?][.!?]*|\.|[。！？]")
# These end a sentence only where a capital follows.
_PAUSE = re.compile(rf"\.{{2,}}|…+|[ap]\.m\.|[{_EMOJI}]+", re.IGNORECASE)
_TRAILER = re.compile(rf"[.!?…)\]\"'”’*{_EMOJI}\ufe0f\u200d]*(?:\s+[{_EMOJI}\ufe0f\u200d]+)*")
_CAPITAL_NEXT = re.compile(r"\s*[A-Z]")
_CLAUSE_GOES_ON = re.compile(r"[,;]|(?<=[)\"”])\s+[a-z]")
_LETTER = re.compile(r"[^\W\d_]")
_PIECE = re.compile(
    rf"\S(?:.{{0,{LONGEST_SENTENCE - 2}}}\S)?(?!\S)|\S{{{LONGEST_SENTENCE}}}", re.DOTALL
)


def split_sentences(text: str) -> list[Span]:
    """The sentences in order. They hold every character but the white space between them."""
    spans: list[Span] = []
    for line in _LINE.finditer(text):
        start = line.start()
        for end in _sentence_ends(text, start, line.end()):
            # A list's "1." is no sentence: it stays with what follows.
            if end > start and _LETTER.search(text, start, end):
                spans += _trimmed_pieces(text, start, end)
                start = end
        spans += _trimmed_pieces(text, start, line.end())
    return spans


def _trimmed_pieces(text: str, start: int, end: int) -> list[Span]:
    return [Span(*piece.span()) for piece in _PIECE.finditer(text, start, end)]


def _sentence_ends(text: str, line_start: int, line_end: int) -> Iterator[int]:
    end = line_start
    for chunk in _CHUNK_WITH_MARK.finditer(text, line_start, line_end):
        position = chunk.start()
        for token in split_chunk(chunk.group()):
            position += len(token)
            is_stop = _STOP.fullmatch(token)
            if position <= end or not (is_stop or _PAUSE.fullmatch(token)):
                continue
            trailer = _TRAILER.match(text, position, line_end)
            end = trailer.end() if trailer else position
            if _CAPITAL_NEXT.match(text, end) or (is_stop and not _CLAUSE_GOES_ON.match(text, end)):
                yield end
