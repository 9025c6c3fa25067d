"""What is written, and how a clinician would say it."""

import re
from collections.abc import Iterator
from pathlib import Path

SCRIPTS = Path(__file__).parent
CHOICE = re.compile(r"\{([^|}]*)\|([^}]*)\}")

# Piper would spell out "mg" and say "slash", which no clinician does.
SAID_AS = {
    r"\b1 g\b": "1 gram",
    r"(?<=\d) g\b": " grams",
    r"\bmg\b": "milligrams",
    r"\bml\b": "millilitres",
    r"\bmm\b": "millimetre",
    r"\bkg\b": "kilograms",
    r"(?<=\d)/(?=\d)": " over ",
    r"\bHbA1c\b": "H-B-A-1-C",
    r"\beGFR\b": "E-G-F-R",
    r"\bECG\b": "E-C-G",
    r"\bINR\b": "I-N-R",
}
DICTATED_AS = {
    r"\bmL\b": "millilitres",
    r"(?<=\d) L\b": " litres",
    r"\bcm\b": "centimetres",
    r"\bmcg\b": "micrograms",
    r"\bmEq\b": "milliequivalents",
    r"\bmmHg\b": "millimetres of mercury",
    r"\bDr\.": "Doctor",
    r"\bq\.(\d+)h\.": r"Q \1 hours",
    r"\b(?:[a-z]\.){2,}": lambda dotted: dotted[0].replace(".", "").upper(),
    r"\b(?!PEEP|PICC|DEXA|ANCA|PACU)[A-Z]{2,5}(?![a-z])": lambda letters: "-".join(letters[0]),
}
COMMANDS = {":": "colon", ",": "comma", "¶": "new paragraph"}
STOPS = ("full stop", "period")


def as_said(text: str) -> str:
    for written, said in SAID_AS.items():
        text = re.sub(written, said, text)
    return text


def written_form(line: str) -> str:
    return CHOICE.sub(r"\1", line.lstrip("!")).replace(" ¶ ", "\n\n").replace("..", ".")


def spoken_form(line: str, stop: str = STOPS[0]) -> str:
    text = as_said(CHOICE.sub(r"\2", line.lstrip("!")))
    for written, said in DICTATED_AS.items():
        text = re.sub(written, said, text)
    text = text if text.endswith((".", "?")) else text + "."
    if not line.startswith("!"):
        return text
    names = COMMANDS | {".": stop}
    return re.sub(r" ?([:,.¶])(?!\d)", lambda mark: f" {names[mark[1]]},", text).rstrip(",") + "."


def sections(name: str) -> Iterator[tuple[str, list[str]]]:
    """The lines under each [heading] of a script."""
    _, *parts = re.split(r"^\[(\w+)\]$", (SCRIPTS / name).read_text(encoding="utf-8"), flags=re.M)
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        yield heading, body.strip().splitlines()
