"""Gladia: a whole job, or only its result."""

from medwer_engine.readers.formats.vendors.segments import listed_turns
from medwer_engine.readers.records import InputRow
from medwer_engine.transcript.recording import Turn


def turns(document: InputRow) -> list[Turn] | None:
    match document.get("result", document):
        case {"transcription": {"utterances": [*utterances]}}:
            if len({part.get("channel") for part in utterances}) > 1:
                utterances = [{"speaker": part.get("channel"), **part} for part in utterances]
            return listed_turns(utterances) if utterances else []
    return None
