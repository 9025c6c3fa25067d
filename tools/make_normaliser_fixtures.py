"""Rewrites the normaliser's golden fixtures from the installed whisper-normalizer.

Run it only when a case is added: a changed output means that the protocol has drifted.
"""

import json
from pathlib import Path

from whisper_normalizer.english import EnglishTextNormalizer

FIXTURES = Path(__file__).parents[1] / "tests/protocol/normaliser_fixtures.jsonl"
CASES = [
    *("", "Um, uh... hmm.", "OK, okay.", "The rash has cleared..", ". and then", "5 %", "% of it"),
    *("Take five hundred milligrams twice a day.", "one hundred and five", "four, five days"),
    *(
        "two and a half",
        "and a half",
        "a day and a half",
        "one oh one",
        "double seven",
        "the second",
    ),
    *(
        "2.1 mg",
        "0.5mg",
        "1,000 units",
        "1 tablet",
        "B12 and HbA1c",
        "21 st",
        "120/80",
        "10⁹",
        "1½",
    ),
    *("minus four", "positive and negative", "point five", "ten per cent", "150 pounds", "$0.50"),
    *("two dollars and seven cents", "twenty, um, five", "the 1990s", "a 6 mm stone", "five, oh"),
    *(
        "eGFR <30",
        "if <50 stop and if >120 call",
        "(500 mg) daily",
        "[noise] pain",
        "a (b [c) d] e",
    ),
    *("I won't, can't, ain't", "it's been sore", "he 's gone", "she's gotta", "Crohn’s", "um's"),
    *("Dr. Shah, St John", "the cause is ST depression", "diltiazem SR", "gonna wanna"),
    *("oedema, colour, archaeology", "café au lait", "İleum ß", "75 µg at 38.5°C", "x-ray_film"),
]

if __name__ == "__main__":
    folded, unfolded = EnglishTextNormalizer(), EnglishTextNormalizer()
    unfolded.standardize_numbers = str
    rows = ({"text": text, "folded": folded(text), "unfolded": unfolded(text)} for text in CASES)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    FIXTURES.write_text("".join(lines), encoding="utf-8")
