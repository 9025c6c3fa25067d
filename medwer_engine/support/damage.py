"""Text that a wrong encoding has spoilt, which would pass for a recogniser's errors."""

import re

# UTF-8's punctuation, letters, Indian scripts and byte-order mark, as Windows-1252 shows them.
_MOJIBAKE = re.compile("â[€‰†]|[ÂÃÄÅÎ][¡-ª¬-º¼-¿‚ƒ†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]|à[¤-ª¬-·]|ï»¿")
# Mac Roman's apostrophe, closing quote and é show as these capitals, inside or after a word.
_MAC_ROMAN = re.compile("[A-Za-z][ÕŽ][a-z]|[a-z][.,?!]?Ó(?![a-z])|[a-z][ÕŽ]")
_SUSPECT_LETTERS = "âàÂÃÄÅÎïÕÓŽ"
_QUESTION_MARKS = re.compile(r"(?<!\S)\?{2,}(?![^\s,.])")


def may_be_damaged(text: str) -> bool:
    """A quick test that is false for most texts, and for most batches of them joined."""
    return "??" in text or (not text.isascii() and any(map(text.__contains__, _SUSPECT_LETTERS)))


def encoding_damage(text: str) -> str | None:
    """The remedy and the cause, for a message, or None if the text looks sound."""
    if not may_be_damaged(text):
        return None
    remedy = "save the original again as UTF-8"
    if garbled := _MOJIBAKE.search(text):
        return f"{remedy}; it has {garbled[0]} for one character, as if it mixes encodings"
    if _MAC_ROMAN.search(text):
        return f"{remedy}; it looks like Mac Roman, for which transcripts take --encoding mac_roman"
    # A transcriber's `???` always has one length, and words have many.
    lost = _QUESTION_MARKS.findall(text)
    if len(lost) > 2 and len(set(lost)) > 1:
        return f"{remedy}; its letters were turned into question marks when the file was written"
    return None
