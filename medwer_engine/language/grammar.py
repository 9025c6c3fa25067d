"""The traits in which languages differ, from each one's grammar.txt."""

from functools import cache
from typing import NamedTuple

from medwer_engine.language.tables import lines


class Grammar(NamedTuple):
    """A number word or a unit keeps the grammar of its own language inside any other."""

    code: str = ""
    letters: str = ""
    """The language's own script as a character class, unless that is Latin."""
    numbers_in_pairs: bool = False
    """six fifty, twenty nineteen."""
    compound_ordinals: bool = False
    """twenty first."""
    ordinal_fractions: bool = False
    """one third."""
    fractional_hours: bool = False
    """साढ़े तीन बजे."""
    ranges_of_doses: bool = False
    """दो तीन गोली is two to three."""
    singular_counts: bool = False
    """A counted noun stays in the singular."""
    two_sounds_like_to: bool = False


@cache
def grammar_of(code: str) -> Grammar:
    table = {line.left: line.items for line in lines("grammar", [code])}
    traits = {trait.replace(" ", "_"): True for trait in table.get("traits", ())}
    return Grammar(code, "".join(table.get("letters", ())), **traits)
