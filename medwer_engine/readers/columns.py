"""Which columns hold the id, the reference and the hypotheses."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from medwer_engine.errors import InputError
from medwer_engine.readers.column_names import (
    ALL_ID_NAMES,
    ID_NAMES,
    TextName,
    fold,
    is_safe_to_show,
    names_no_text,
    spoken_columns,
    text_name,
)
from medwer_engine.readers.quoting import as_typed, listed
from medwer_engine.readers.records import InputRow
from medwer_engine.readers.source import ReadOptions

_SAMPLE_ROWS = 100
_SAMPLE_CHARS = 1_000
_WORD = re.compile(r"[^\s.,;:?!'\"\[\]()]+")
_MEASURED = re.compile(r"[-+]?\d*[.,]\d+(?:e-?\d+)?%?|nan|true|false", re.IGNORECASE)
_LEAST_SHARED_WORDS = 0.3


class Sample:
    """A table's first rows by folded column name, to tell what a column holds."""

    def __init__(self, rows: list[InputRow]) -> None:
        written = dict.fromkeys(name for row in rows for name in row)
        self.spelled = {fold(name): name.strip() for name in written}
        self.values: dict[str, list[Any]] = {}
        for name in written:
            values = [row.get(name) for row in rows[:_SAMPLE_ROWS]]
            if fold(name) not in self.values or any(values):
                self.values[fold(name)] = values

    def is_scalar(self, name: str) -> bool:
        """Whether some value could be an id."""
        return any(type(v) in (str, int, float) and v != "" for v in self.values.get(name, ()))

    def is_numeric(self, name: str) -> bool:
        """Whether every filled value is a number or a truth value."""
        filled = [value for value in self.values[name] if value not in (None, "")]
        return bool(filled) and all(
            isinstance(value, int | float)
            or (isinstance(value, str) and (value.isdigit() or _MEASURED.fullmatch(value)))
            for value in filled
        )

    def is_varied_text(self, name: str) -> bool:
        """Whether it holds text, most of it different from row to row."""
        texts = list(filter(None, self._texts(name)))
        return 2 * len(set(texts)) > len(texts) and not self.is_numeric(name)

    def is_prose(self, name: str) -> bool:
        """Whether it holds varied text of more than single words."""
        return self.is_varied_text(name) and any(" " in text for text in self._texts(name))

    def has_letters(self, name: str) -> bool:
        """Whether it holds words, and not numbers, times or codes."""
        text = "".join(self._texts(name))
        return sum(map(str.isalpha, text)) > 4 * sum(map(str.isdigit, text))

    def is_as_long(self, name: str, other: str) -> bool:
        """Whether, in most rows, its text is within a factor of three of the other column's."""
        rows = zip(map(len, self._texts(name)), map(len, self._texts(other)), strict=True)
        alike = [max(sizes) <= 3 * min(sizes) for sizes in rows]
        return 2 * sum(alike) >= len(alike)

    def resembles(self, name: str, others: Iterable[str]) -> bool:
        """Whether, row by row, it has many of the words of one of the other columns."""
        if self.is_numeric(name):
            return False
        own = self._words(name)
        for other in others:
            rows = list(zip(own, self._words(other), strict=True))
            size = sum(max(len(ours), len(theirs)) for ours, theirs in rows)
            shared = sum(len(ours & theirs) for ours, theirs in rows)
            if other != name and shared > _LEAST_SHARED_WORDS * size:
                return True
        return False

    def _texts(self, name: str) -> list[str]:
        return [
            str(v)[:_SAMPLE_CHARS].strip() if isinstance(v, str) else "" for v in self.values[name]
        ]

    def _words(self, name: str) -> list[set[str]]:
        return [set(_WORD.findall(text.casefold())) for text in self._texts(name)]


InputRole = Literal["ref", "hyp", "pairs"]

_EXPORT_NAMES = {"id", "system", "ref", "hyp", "risk"}
_NOUNS = {"ref": "reference", "hyp": "hypothesis"}


class Columns(NamedTuple):
    """Column names, folded."""

    id: str | None
    ref: str | None
    hyps: dict[str, str]
    """Column -> the system's name, or "" where the file's name serves."""


class ColumnChooser:
    """Chooses a table's columns by their names, its first rows and the user's options."""

    def __init__(self, where: str, sample: Sample, options: ReadOptions) -> None:
        self.where = where
        self.sample = sample
        self.options = options
        self.spelled = spelled = sample.spelled
        if spelled.keys() >= _EXPORT_NAMES and not options.named_columns:
            # An export carries its input's fields, which may have names such as `text`.
            self.spelled = {name: spelled[name] for name in _EXPORT_NAMES}
        named = {name: known for name in self.spelled if (known := text_name(spelled[name]))}
        sure = [n for n, known in named.items() if not known.qualifier and known.form != "faint"]
        # A name with other words in it may be about the text: `asr_outcome`.
        self.texts = {
            name: known
            for name, known in named.items()
            if name in sure
            or name.startswith("pred_text_")
            or sample.resembles(name, sure)
            or (sample.is_prose if known.form == "faint" else sample.is_varied_text)(name)
        }
        for name in spoken_columns(self.spelled):
            if sample.has_letters(name):
                self.texts[name] = TextName("either", "plain", "")

    def choose(self, role: InputRole, other_id: str | None = None) -> Columns:
        """The columns of an input in this role. It prefers `other_id`, the references' id."""
        hyps = {} if role == "ref" else self._hyps(role)
        ref = None if role == "hyp" else self._ref(hyps)
        if role != "ref" and not hyps:
            other_way = ", or give a file of hypotheses" if role == "pairs" else ""
            raise self._absent("hyp", ref, other_way)
        preferred = [name for name in (fold(self.options.id_column or ""), other_id) if name]
        ids = (
            name
            for name in (*preferred, *ALL_ID_NAMES)
            if name != ref and name not in hyps
            if self.sample.is_scalar(name) or (name in ID_NAMES and name in self.spelled)
        )
        return Columns(next(ids, None), ref, hyps)

    def has_hypotheses(self, ref: str | None) -> bool:
        """Whether a file of references has a system's output as well."""
        named = set(map(fold, self.options.hyp_columns))
        if named:
            return named <= self.spelled.keys() - {ref}
        firm = (name != ref and self.texts[name].form != "faint" for name in self._best("hyp"))
        return any(firm) or bool(self.implied_hypotheses())

    def implied_hypotheses(self) -> list[str]:
        """Where none is named, the columns such as `transcription` beside a sure reference."""
        if self.options.hyp_columns or self._best("hyp"):
            return []
        plain = [name for name, known in self.texts.items() if known.form == "plain"]
        refs = [name for name in self._best("ref") if self.texts[name].form in ("plain", "raw")]
        if self.options.ref_column:
            refs = [name for name in self.spelled if name == fold(self.options.ref_column)]
        # Only if the words agree, since `reference` may as well be a file's number.
        either = [name for name in plain if self.texts[name].side == "either"]
        return [name for name in either if self.sample.resembles(name, refs)]

    def own_reference(self, hyps: Iterable[str]) -> str | None:
        """The copy of the references that a file of hypotheses holds."""
        try:
            ref = self._ref(hyps)
        except InputError:
            return None
        return None if ref in hyps else ref

    def unread_texts(self, read: Iterable[str | None]) -> list[str]:
        """The other columns that could be a system's output."""
        taken = [name for name in read if name]
        return [
            name
            for name in self.spelled
            if name not in taken and not names_no_text(self.spelled[name])
            if not (known := self.texts.get(name))
            or (known.side != "ref" and known.form != "derived")
            if (known and known.side == "hyp" and known.form != "faint")
            or self.sample.resembles(name, taken)
        ]

    def _unclear(self, side: str, names: Iterable[str]) -> InputError:
        each = ", once for each system" if side == "hyp" else ""
        return InputError(
            f"{self.where}: choose with --{side}-column{each}; "
            f"any of the columns {self.listed(names)} could be the {_NOUNS[side]}"
        )

    def listed(self, names: Iterable[str]) -> str:
        """Where no name is known, the first row may be no header, and its phrases speech."""
        is_header = self.texts or not self.spelled.keys().isdisjoint(ALL_ID_NAMES)
        shown = [self.spelled[name] for name in names if is_safe_to_show(self.spelled[name])]
        return listed([name for name in shown if is_header or " " not in name])

    def _ref(self, hyps: Iterable[str]) -> str:
        if self.options.ref_column:
            return self._named(self.options.ref_column, "--ref-column")
        hyps = [*hyps, *self.implied_hypotheses()]
        refs, either = (
            [n for n in self._best(side) if n not in hyps] for side in ("ref", "either")
        )
        # A surer name wins: `text` over `label`, and `reference` over `whisper_transcript`.
        if refs and self.texts[refs[0]].form in ("faint", "derived") and either:
            refs = []
        found = refs + [n for n in either if not refs or self._rank(n) <= self._rank(refs[0])]
        if len(found) > 1:
            raise self._unclear("ref", found)
        if not found:
            raise self._absent("ref", None)
        return found[0]

    def _hyps(self, role: InputRole) -> dict[str, str]:
        if self.options.hyp_columns:
            names = [self._named(name, "--hyp-column") for name in self.options.hyp_columns]
            if role == "hyp" and len(names) == 1:
                return {names[0]: ""}
            return {
                name: self.spelled[name][
                    len("pred_text_") if name.startswith("pred_text_") else 0 :
                ]
                for name in names
            }
        ref = fold(self.options.ref_column or "")
        found = [name for name in self._best("hyp") if name != ref or role == "hyp"]
        if role == "hyp" and all(self.texts[name].form == "faint" for name in found):
            found = self._best("either") or found
            unread = self.unread_texts(found)
            if ref in found and unread:
                raise self._unclear("hyp", unread)
            if len(found) > 1 or (found and unread):
                raise self._unclear("hyp", found + unread)
            return dict.fromkeys(found, "")
        found = found or self.implied_hypotheses()
        systems = {name: self.texts[name].qualifier for name in found}
        if len(set(systems.values())) < len(systems):
            raise self._unclear("hyp", found)
        return systems

    def _best(self, side: str) -> list[str]:
        """The columns named for a side, without other forms of them."""
        names = [name for name, known in self.texts.items() if known.side == side]
        if side != "hyp":
            return [name for name in names if self._rank(name) == min(map(self._rank, names))]
        # Each qualifier is a system.
        firm = [name for name in names if self.texts[name].form in ("plain", "raw")] or names
        least: dict[str, tuple[int, bool]] = {}
        for name in sorted(firm, key=self._rank):
            least.setdefault(self.texts[name].qualifier, self._rank(name))
        return [name for name in firm if self._rank(name) == least[self.texts[name].qualifier]]

    def _rank(self, name: str) -> tuple[int, bool]:
        known = self.texts[name]
        order = {"derived": 2, "faint": 3}.get(known.form, int(bool(known.qualifier)))
        return order, known.form == "raw"

    def _named(self, name: str, option: str) -> str:
        if fold(name) not in self.spelled:
            raise InputError(
                f"{self.where}: no column {as_typed(name)} for {option}{self._among()}"
            )
        return fold(name)

    def _absent(self, side: str, ref: str | None, other_way: str = "") -> InputError:
        usual = "ref or text" if side == "ref" else "hyp or pred_text"
        return InputError(
            f"{self.where}: name the {_NOUNS[side]} with --{side}-column{other_way}; there is "
            f"no {_NOUNS[side]} column, such as {usual}{self._among(ref)}"
        )

    def _among(self, besides: str | None = None) -> str:
        """Text first, since a long list is cut short."""
        names = sorted(
            (name for name in self.spelled if name != besides),
            key=lambda name: (
                not self.sample.resembles(name, self.texts),
                not self.sample.is_prose(name),
                names_no_text(name),
            ),
        )
        return f" (found {found})" if (found := self.listed(names)) else ""
