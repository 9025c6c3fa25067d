"""One module a recogniser. Each has `turns(document)`, which is None for another layout."""

from importlib import import_module

from medwer_engine.corpus.segment import in_order
from medwer_engine.errors import InputError
from medwer_engine.readers.records import Spoken

# The first that knows a document reads it, so the loosest layout comes last.
VENDORS = {
    "deepgram": "Deepgram",
    "aws": "AWS Transcribe",
    "healthscribe": "AWS HealthScribe",
    "azure": "Azure",
    "speechmatics": "Speechmatics",
    "google": "Google",
    "rev": "Rev",
    "soniox": "Soniox",
    "gladia": "Gladia",
    "whisper_cpp": "whisper.cpp",
    "elevenlabs": "ElevenLabs",
    "assemblyai": "AssemblyAI",
    "segments": "Whisper",
}
_ERROR_KEYS = frozenset({"error", "err_code", "err_msg", "request_id", "message", "code"})


class UnknownLayoutError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}:1: unknown JSON layout: save the transcript as text, or as `segments` that "
            "each have a `text`; it is neither a table nor a known recogniser's response"
        )


def response(name: str, document: object) -> Spoken | None:
    if not isinstance(document, dict):
        return None
    for module, vendor in VENDORS.items():
        try:
            turns = import_module(f"{__name__}.{module}").turns(document)
        except InputError as error:
            raise InputError(f"{name}:1: {error}") from None
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise InputError(
                f"{name}:1: unknown JSON layout: it starts like a response of {vendor}, "
                "but a part is absent or of another type"
            ) from None
        if turns is not None:
            return Spoken(in_order(turns))
    if _ERROR_KEYS.issuperset(document) and ("err_code" in document or "error" in document):
        raise InputError(f"{name}:1: transcribe it again; it holds a service's error, not its text")
    return None
