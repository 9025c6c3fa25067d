"""Skipping a rule by its letters must give what trying every rule gives."""

import doctest
import random
import re

import pytest

from medwer_engine.language import spelling
from medwer_engine.language.spelling import Rewrites
from medwer_engine.language.tables import LANGUAGE_DATA, lines

NAMES = ("spelling", "stems", "encodings", "script_folds", "roman_*")
TABLES = sorted(path for name in NAMES for path in LANGUAGE_DATA.rglob(f"{name}.txt"))


@pytest.mark.parametrize("path", TABLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_table_rewrites_as_its_patterns_say(path):
    folders = [str(path.parent.relative_to(LANGUAGE_DATA))]
    rules = [("|".join(line.items), line.left) for line in lines(path.stem, folders)]
    rewrites, draw, changed = Rewrites(path.stem, folders), random.Random(0), 0
    for pattern, _ in rules:
        written = re.sub(r"\\u(....)", lambda code: chr(int(code[1], 16)), pattern)
        pieces = re.findall(r"[^][(){}|?*+^$=<!.\\-]+", written) or ["a"]
        pieces += [*"".join(pieces), "s", "ara", "na"]
        for _ in range(10 + 400 // len(rules)):
            word = expected = "".join(draw.choices(pieces, k=draw.randint(1, 4)))
            for other, replacement in rules:
                expected = re.sub(other, replacement, expected)
            assert rewrites.apply(word) == expected
            changed += word != expected
    assert changed


def test_its_example_runs():
    assert doctest.testmod(spelling) == (0, 1)
