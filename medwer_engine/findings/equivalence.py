"""The differences that a reviewer may not wave through as equivalent."""

from medwer_engine.language import cues
from medwer_engine.lexicon.likeness import are_opposites
from medwer_engine.lexicon.search import Lexicon, stems_of
from medwer_engine.semantic import Tokens, tokenise
from medwer_engine.tokens.kinds import NEGATION, NO_SOUND, UNIT, YES, YES_SOUND

_NEGATIONS = cues.words("negation")
_ANSWERS = cues.named("answer")
_SIDES = cues.named("side")
_PERIODS = cues.named("period")


def refuse_equivalence(ref: str, hyp: str, lexicon: Lexicon) -> str | None:
    """Why these two phrases must stay different, or None if they may be made to match."""
    left, right = tokenise(ref), tokenise(hyp)
    if _quantities(left) != _quantities(right):
        return "they differ in a quantity"
    if _polarity(left) != _polarity(right):
        return "they differ in a negation, or in a yes or no"
    said, heard = _drugs(left, lexicon), _drugs(right, lexicon)
    if said and heard and said != heard:
        return "they are two different drugs"
    said, heard = ([_SIDES[s] for s in stems_of(tokens) if s in _SIDES] for tokens in (left, right))
    if said and heard and said != heard:
        return "they are two different sides"
    only_left, only_right = set(stems_of(left)), set(stems_of(right))
    if any(are_opposites(a, b) for a in only_left - only_right for b in only_right - only_left):
        return "they are opposites"
    return None


def _quantities(tokens: Tokens) -> tuple[list[tuple[str, ...]], list[str]]:
    amounts: list[tuple[str, ...]] = [
        (q.comparator, q.value, q.form, q.schedule) for q in tokens.quantities
    ]
    units = [
        key if kind == UNIT else _PERIODS[stem]
        for key, kind, stem in zip(tokens.keys, tokens.kinds, stems_of(tokens), strict=True)
        if kind == UNIT or stem in _PERIODS
    ]
    return amounts, units


def _polarity(tokens: Tokens) -> tuple[int, bool]:
    """How many negations it has, and whether it says yes."""
    pairs = list(zip(tokens.kinds, stems_of(tokens), strict=True))
    negations = sum(
        kind in (NEGATION, NO_SOUND) or stem in _NEGATIONS or _ANSWERS.get(stem) == "no"
        for kind, stem in pairs
    )
    return negations, any(k in (YES, YES_SOUND) or _ANSWERS.get(s) == "yes" for k, s in pairs)


def _drugs(tokens: Tokens, lexicon: Lexicon) -> list[str]:
    terms = lexicon.find(tokens, stems_of(tokens))
    return [term.entry.meaning for term in terms if term.entry.type == "drug"]
