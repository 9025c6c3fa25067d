"""The result of aligning two texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from medwer_engine.tokens.kinds import Token
from medwer_engine.tokens.text import Tokens

Run = Sequence[Token]
StepKind = Literal["equal", "match", "free", "near", "substitute", "delete", "insert"]

ERROR_KINDS = frozenset({"near", "substitute", "delete", "insert"})
RUN_KINDS = frozenset({"equal", "delete", "insert"})
"""Steps of these kinds take any number of tokens in a row."""

RULES = {
    "quantity": "same quantity",
    "unit": "same unit",
    "abbreviation": "abbreviation",
    "spelling": "spelling variant",
    "contraction": "contraction",
    "compound": "split or joined",
    "script": "same word in the other script",
    "glm": "your GLM",
    "filler": "filler or tag",
    "moved": "heard in another turn",
    "cer": "within --match-cer",
}


class Step(NamedTuple):
    """Token ranges that were paired. The steps cover both texts in order.

    equal       the same words but for case and punctuation, token for token
    match       forgiven by `rule`
    free        fillers, tags or yes-sounds that differ, on either side or both; or, with
                the rule `moved`, words whose counterpart lies in another row
    near        a substitution within the CER threshold, perhaps over several tokens
    substitute  one token for another
    delete, insert  a run of tokens on one side

    A written word is charged once, so the second wrong part of `500mg` is a step of an error kind
    with no `errors`.
    """

    kind: StepKind
    ref_start: int
    ref_stop: int
    hyp_start: int
    hyp_stop: int
    errors: int
    cer: float
    """Character edits over reference characters, as written; 1 where a side is empty."""
    rule: str


@dataclass(slots=True)
class Alignment:
    """Two texts' steps, with the errors and sizes that semWER and its CER are made of."""

    ref: Tokens
    hyp: Tokens
    steps: list[Step]
    errors: int
    ref_words: int
    char_edits: int
    ref_chars: int
