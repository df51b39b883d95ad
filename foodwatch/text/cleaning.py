"""Turns a text as a file gives it into the text that its writer meant."""

import html
import html.entities
import re

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"

# The semicolon is required, or "fish&notchips" would lose letters. Scrapers often escape twice.
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
_LINE_BREAK = re.compile(r"</p>\s{0,4}<p>|</?(?:br|p) ?/?>", re.IGNORECASE)


def storable(text: str) -> str:
    """Replace what PostgreSQL cannot hold: U+0000 and half a surrogate pair."""
    if "\0" in text:
        text = text.replace("\0", REPLACEMENT)
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def clean_text(text: str) -> str:
    """Decode HTML entities and line breaks, and make the text storable. Other markup stays."""
    if "&" in text:
        text = _ENTITY.sub(_decode_entity, text)
    if "<" in text:
        text = _LINE_BREAK.sub("\n", text)
    return storable(text)


def _decode_entity(match: re.Match[str]) -> str:
    name = match[1]
    if name.startswith("#"):
        return html.unescape("&" + name)
    return html.entities.html5.get(name, "&" + name)
