"""The differences that a reviewer may not wave through as equivalent."""

from medwer_engine.lexicon.likeness import Likeness
from medwer_engine.lexicon.search import SearchedText
from medwer_engine.tokens.kinds import NEGATION, NO_SOUND, UNIT, YES, YES_SOUND
from medwer_engine.tokens.tokenizer import Tokens


def refuse_equivalence(ref: SearchedText, hyp: SearchedText) -> str | None:
    """Why these two phrases must stay different wherever they stand, or None."""
    left, right, language = ref.tokens, hyp.tokens, ref.lexicon.language
    if _quantities(left) != _quantities(right):
        return "they differ in a quantity"
    if _polarity(left) != _polarity(right):
        return "they differ in a negation, or in a yes or no"
    said, heard = (
        [t.entry.meaning for t in text.terms if t.entry.type == "drug"] for text in (ref, hyp)
    )
    if said and heard and said != heard:
        return "they are two different drugs"
    for role, things in (("side", "sides"), ("time of day", "times of day")):
        names = language.names[role]
        said, heard = ([names[s] for s in side.stems if s in names] for side in (left, right))
        if said and heard and said != heard:
            return f"they are two different {things}"
    likeness, ours, theirs = language.part(Likeness), set(left.stems), set(right.stems)
    if any(
        likeness.are_opposites(a, b) or (a, b) in likeness.weak_opposites
        for a in ours - theirs
        for b in theirs - ours
    ):
        return "they are opposites"
    return None


def _quantities(tokens: Tokens) -> tuple[list[tuple[object, ...]], list[str]]:
    periods = tokens.language.vocabulary.period_words
    units = [
        key if kind == UNIT else periods[key]
        for key, kind in zip(tokens.keys, tokens.kinds, strict=True)
        if kind == UNIT or key in periods
    ]
    return [quantity[2:-1] for quantity in tokens.quantities], units


def _polarity(tokens: Tokens) -> tuple[int, bool]:
    """How many negations it has, and whether it says yes."""
    kinds = tokens.kinds
    return kinds.count(NEGATION) + kinds.count(NO_SOUND), YES in kinds or YES_SOUND in kinds
