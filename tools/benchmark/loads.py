"""The benchmark's inputs, made from PriMock57. The same arguments give the same files."""

import json
import random
import sys
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from timing import run

Files = tuple[str, ...]

_UNITS = ("mg", "ml", "units", "mmol/L", "percent", "days", "tablets")
_SYLLABLES = [a + b for a in "bcdfglmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "ol", "ix")]


class Loads:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.scratch = shared, scratch
        self.primock = shared / "corpora/primock57"
        self.names = sorted({path.stem for path in self.primock.glob("utterances/*")} - {"refs"})

    def real(self, cut: str, *names: str) -> Files:
        return tuple(str(self.primock / cut / f"{name}.jsonl") for name in names)

    def pairs(self, size: int) -> Files:
        folder = self.scratch / str(size)
        if not folder.exists():
            run(sys.executable, str(self.shared / "tools/make_load.py"), str(size), str(folder))
        return str(folder / "refs.jsonl"), str(folder / "hyps.jsonl")

    def plain_turns(self) -> str:
        """The reference's turns without their recordings, speakers and times."""
        [turns] = self.real("utterances", "refs")
        return self._write("plain", [{"id": r["id"], "text": r["text"]} for r in _rows(turns)])

    def one_text(self, words: int) -> Files:
        sides = [[row["text"] for row in self._turns(name)] for name in ("refs", "deepgram")]
        turns = round(len(sides[0]) * words / len(" ".join(sides[0]).split()))
        return self._pairs(f"words-{words}", *([" ".join(islice(cycle(s), turns))] for s in sides))

    def long_recording(self, hours: int, speakers: int) -> Files:
        """Consultations end to end, as timed segments with speakers on both sides."""
        sides: tuple[list[dict], list[dict]] = [], []
        offset = end = number = 0
        name = None
        for said, heard in cycle(zip(self._turns("refs"), self._turns("deepgram"), strict=True)):
            if said["consultation"] != name:
                offset, number, name = end, number + 2, said["consultation"]
            if (end := max(end, offset + said["end"])) > hours * 3600:
                break
            who = (number + (said["speaker"] == "doctor")) % speakers
            times = {"start_time": offset + said["start"], "end_time": offset + said["end"]}
            for side, label, row in zip(sides, (f"s{who}", f"v{who}"), (said, heard), strict=True):
                side.append({"session_id": "all", "speaker": label, "words": row["text"]} | times)
        paths = [self.scratch / f"{hours}-hours-{name}.json" for name in ("said", "heard")]
        for path, side in zip(paths, sides, strict=True):
            path.write_text(json.dumps(side))
        return tuple(map(str, paths))

    def first(self, path: str, size: int) -> str:
        return self._write(f"first-{size}-{Path(path).stem}", _rows(path)[:size])

    def joined(self, path: str, size: int) -> str:
        """The first rows as one recording."""
        text = " ".join(row["text"] for row in _rows(path)[:size])
        return self._write(f"joined-{size}-{Path(path).stem}", [{"id": "all", "text": text}])

    def many_systems(self, count: int) -> Files:
        """The real systems, then copies of them that lose ever more words."""
        files = self.real("utterances", "refs")
        for number, name in zip(range(count), cycle(self.names), strict=False):
            draw, loss = random.Random(number).random, number // len(self.names) * 0.005
            rows = [
                {"id": r["id"], "text": " ".join(w for w in r["text"].split() if draw() >= loss)}
                for r in self._turns(name)
            ]
            files += (self._write(f"{name}-{number}", rows),)
        return files

    def hard_texts(self, size: int) -> dict[str, Files]:
        """Each has as many words as `pairs(size)`."""
        refs, hyps = ([row["text"] for row in _rows(path)] for path in self.pairs(size))
        draw = random.Random(0)

        def number() -> str:
            return f"{draw.randrange(1, 500)} {draw.choice(_UNITS)}"

        def rare_word() -> str:
            return "".join(draw.choices(_SYLLABLES, k=3))

        def swapped(name: str, make, every: int) -> Files:
            """The same new words on both sides, but for one in ten."""
            sides: tuple[list[str], list[str]] = [], []
            for pair in zip(refs, hyps, strict=True):
                count = len(pair[0].split()) // every // len(make().split())
                said = [make() for _ in range(count)]
                heard = [one if draw.random() > 0.1 else make() for one in said]
                for side, text, new in zip(sides, pair, (said, heard), strict=True):
                    words = text.split()
                    side.append(" ".join([*new, *words[len(words) // every :]]))
            return self._pairs(name, *sides)

        return {
            "Unrelated texts": self._pairs("unrelated", refs, hyps[1:] + hyps[:1]),
            "Half of the words are amounts": swapped("numbers", number, 2),
            "A fifth of the words are new": swapped("vocabulary", rare_word, 5),
        }

    def _turns(self, name: str) -> list[dict]:
        return _rows(*self.real("utterances", name))

    def _pairs(self, name: str, *sides: list[str]) -> Files:
        return tuple(
            self._write(f"{name}-{side}", ({"id": n, "text": t} for n, t in enumerate(texts)))
            for side, texts in zip(("refs", "hyps"), sides, strict=True)
        )

    def _write(self, name: str, rows: Iterable[dict]) -> str:
        path = self.scratch / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(path)


def _rows(path: str) -> list[dict]:
    return list(map(json.loads, Path(path).read_text().splitlines()))
