"""Rev: monologues, whose spaces and punctuation are elements too."""

from collections.abc import Iterator

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, said, turns_of, whole_words
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"monologues": [*monologues]}:
            return [turn for part in monologues for turn in turns_of(whole_words(_pieces(part)))]
    return None


def _pieces(monologue: InputRow) -> Iterator[Said]:
    follows_word = False
    for element in monologue["elements"]:
        is_word = element.get("type") != "punct"
        # With skip_punctuation there are no spaces.
        text = " " * (is_word and follows_word) + element["value"]
        follows_word = is_word
        times = element.get("ts"), element.get("end_ts")
        yield said(text, *times, element.get("confidence"), monologue.get("speaker"))
