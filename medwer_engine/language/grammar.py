"""The traits in which languages differ, from each one's grammar.txt."""

from functools import cache
from typing import NamedTuple

from medwer_engine.language.tables import lines


class Grammar(NamedTuple):
    """A number word or a unit keeps the grammar of its own language inside any other."""

    code: str = ""
    letters: str = ""
    """The language's own script as a character class, unless that is Latin."""
    builds_on: tuple[str, ...] = ()
    """Languages besides English whose tables it adds to."""
    borrowed: str = ""
    """A pattern that few of its own words have. Only a long word is a term without it."""
    romanised: bool = False
    """It is written in Latin letters, and its tables in its own script."""
    case_endings: bool = False
    """Endings are written as part of a noun."""
    few_consonants: bool = False
    """Its script has one letter for k and g, and for t and d, so more words look alike."""
    negation_follows: bool = False
    """Every negation, word or suffix, stands after what it denies."""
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
    bare_hundreds: bool = False
    """हजार शंभर is 1,100."""


@cache
def grammar_of(code: str) -> Grammar:
    """The grammar of the language with this code."""
    table = {line.left: line.items for line in lines("grammar", [code])}
    traits = {trait.replace(" ", "_"): True for trait in table.get("traits", ())}
    letters, parents = "".join(table.get("letters", ())), tuple(table.get("builds on", ()))
    return Grammar(code, letters, parents, "|".join(table.get("borrowed", ())), **traits)
