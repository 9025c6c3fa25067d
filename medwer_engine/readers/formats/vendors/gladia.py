"""Gladia: a whole job, or only its result."""

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.vendors.segments import listed_turns
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document.get("result", document):
        case {"transcription": {"utterances": [*utterances]}}:
            if len({part.get("channel") for part in utterances}) > 1:
                utterances = [{"speaker": part.get("channel"), **part} for part in utterances]
            return listed_turns(utterances) if utterances else []
    return None
