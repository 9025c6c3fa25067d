"""Numbers written in digits, of any script. Values stay text, so their length is no limit."""

import re
import unicodedata
from fractions import Fraction

from medwer_engine.language.vocabulary import Value
from medwer_engine.tokens.kinds import DIGITS, NUMBER, SCHEDULE, Meaning

FRACTIONS = "¼½¾⅓⅔⅕⅛⅜⅝⅞"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_ZEROS = "0०০௦౦"
_0_TO_5, _1, _2, _3, _4, _8 = (
    "[" + "".join(chr(ord(zero) + value) for zero in _ZEROS for value in values) + "]"
    for values in (range(6), [1], [2], [3], [4], [8])
)
_DOSE = r"(?:1/2|0\.5|\d|½)"
_DATE = r"\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)|\d{4}-\d\d-\d\d"
PATTERN = rf"""(?<![-\d/])(?:{_DOSE}(?:[-–]{_DOSE}){{2,3}}|{_DATE})(?![-/.]?\d)
    |\d{{1,2}}:{_0_TO_5}\d(?![\d:])
    |(?<![\d/])(?:{_1}[/⁄](?:{_2}|{_3}|{_4}|{_8})|{_2}[/⁄]{_3}|{_3}[/⁄]{_4})(?![/.]?\d)
    |\d+(?i:ORDINAL_ENDING)(?!LETTER)
    |(?:\d+(?:,\d+)*(?:[.·]\d+)*|(?<![\w.])(?<!LETTER)[.·]\d+)
    |[{FRACTIONS}]|⁻?[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+"""
"""The lexer fills in ORDINAL_ENDING and LETTER, which depend on the language."""
STARTS = re.compile(rf"\.?\d|[{FRACTIONS}]")

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?")
_SMALL = re.compile(r"(?:0|[1-9]\d{0,14})(?:\.\d{1,12})?|\d/\d")
_IS_DATE = re.compile(_DATE)
_IS_ORDINAL = re.compile(r"(\d+)\D+")


def meaning(written: str) -> Meaning:
    """The key, kind and other readings of a text that PATTERN matches."""
    if written[-1] in SUPERSCRIPTS:
        power = unicodedata.normalize("NFKC", written).replace("−", "minus ")
        return f"^ {power}", NUMBER, ()
    text = written if written.isascii() else _to_ascii(written)
    if text.isdigit():
        return text, DIGITS, ()
    if match := _IS_ORDINAL.fullmatch(text):
        return ordinal(match[1]), DIGITS, ()
    if _IS_DATE.fullmatch(text):
        parts = re.split("[-/.]", text)
        if "-" in text and max(map(len, parts)) < 4:  # Doses are written so too: 10-10-12 units.
            return text, NUMBER, (" ".join(parts), " to ".join(parts))
        return "/".join(parts), NUMBER, ()
    if "-" in text:
        doses = text.replace("1/2", "0.5").split("-")
        return "-".join(doses), SCHEDULE, (" ".join(doses), " to ".join(doses))
    if ":" in text:
        hour, minute = text.split(":")
        ratio = (f"1 in {minute}", f"1 to {minute}") if hour == "1" else ()
        return clock(int(hour), int(minute)), DIGITS, ratio
    if "/" in text:
        return show(Fraction(text)), DIGITS, (text.replace("/", " / "),)
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    if "," in text:
        return text, DIGITS, (text.replace(",", " "),)
    whole, _, places = text.partition(".")
    return text if "." in places else decimal(whole, places), DIGITS, ()


def _to_ascii(written: str) -> str:
    text = unicodedata.normalize("NFKC", written).replace("⁄", "/").replace("·", ".")
    return "".join(str(unicodedata.decimal(c, c)) for c in text.replace("–", "-"))


def decimal(whole: str, places: str) -> str:
    """The key of a decimal. Trailing zeros say nothing about the value."""
    return f"{whole or 0}.{places.rstrip('0')}".rstrip(".")


def ordinal(number: str) -> str:
    """The key of an ordinal: 21st for 21."""
    teen = number[-2:-1] == "1"
    return number + ("th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th"))


def clock(hour: int, minute: int) -> str:
    """The key of a clock time: 8:05."""
    return f"{hour}:{minute:02}"


def show(value: Value) -> str:
    """A value as a key: a decimal where that is exact, else a fraction."""
    if value.denominator == 1:
        return str(value.numerator)
    scaled = value * 10**12
    if scaled.denominator != 1:
        return str(value)
    text = str(scaled.numerator).rjust(13, "0")
    return decimal(text[:-12], text[-12:])


def value_of(key: str) -> Value | None:
    """The value of a plain number of everyday size."""
    if not _SMALL.fullmatch(key):
        return None
    return int(key) if key.isdigit() else Fraction(key)
