"""Makes outside text inert: transcripts, ids, field values and file names."""

import re

# C0 and C1 controls, direction overrides, and the surrogates that stand for undecodable bytes.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_LINE_BREAKS = re.compile("\r\n|[\t\n\r\u2028\u2029]")
# Terminals disagree on how these affect the width of their neighbours.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufe0e\ufe0f\ufeff]")
_CONTROL_PICTURES = 0x2400


def safe(text: str, one_line: bool = True) -> str:
    """Shows each control character as a visible stand-in, so that none can act."""
    if text.isascii() and text.isprintable():
        return text
    if one_line:
        text = _INVISIBLE.sub("", _LINE_BREAKS.sub(" ", text))
    return _ACTIVE.sub(_stand_in, text)


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else f"‹{code:04X}›"
