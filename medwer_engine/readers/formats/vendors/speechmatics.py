"""Speechmatics. An entity holds its spoken and written forms again, which are passed over."""

from collections.abc import Iterator
from typing import Any

from medwer_engine.corpus.segment import Segment
from medwer_engine.readers.formats.words import Said, said, turns_of, whole_words
from medwer_engine.readers.records import InputRow


def turns(document: InputRow) -> list[Segment] | None:
    match document:
        case {"results": [{"alternatives": [{"content": _}, *_]}, *_] as results}:
            pack = (document.get("metadata") or {}).get("language_pack_info") or {}
            return turns_of(whole_words(_pieces(results, pack.get("word_delimiter", " "))))
        case {"results": [], "format": _}:
            return []
    return None


def _pieces(results: list[Any], delimiter: str) -> Iterator[Said]:
    is_attached = False
    for result in results:
        if not result.get("alternatives"):  # A change of speaker.
            continue
        best = result["alternatives"][0]
        attaches = result.get("attaches_to", "previous" if result["type"] == "punctuation" else "")
        space = "" if is_attached or attaches in ("previous", "both") else delimiter
        is_attached = attaches in ("next", "both")
        speaker = None if best.get("speaker") == "UU" else best.get("speaker")
        times = result.get("start_time"), result.get("end_time")
        yield said(
            space + best["content"],
            *times,
            best.get("confidence"),
            speaker or result.get("channel"),
        )
