"""Pairs up the things of one sort (terms, quantities, sides) that the errors touch."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from medwer_engine.findings.pair import ECHO_REACH, Change, Item, Pair, Side, overlapping
from medwer_engine.language.language import Language
from medwer_engine.support.memo import Memo
from medwer_engine.support.phrases import PhraseMatcher

T = TypeVar("T")

_MOVE_REACH = 14
"""How far overlapping speech may carry a word, in tokens."""
_SLIP_REACH = 3
"""How far from its counterpart the alignment may leave a word."""


def phrases(side: Side, role: str) -> list[Item[None]]:
    """A role's words and phrases in a side, in order and without overlaps."""
    known = side.text.cues
    if role not in known:
        language = side.tokens.language
        names, matcher = language.names[role], language.part(_cue_matchers)[role]
        found = matcher.find(side.stems, side.text.index)
        known[role] = [Item(start, stop, names[cue], "", None) for start, stop, cue in found]
    return list(known[role])


def _cue_matchers(language: Language) -> Memo[str, PhraseMatcher]:
    """By role. Only a cue on a named line says something that can change."""
    names = language.names
    return Memo(lambda role: PhraseMatcher([cue for cue, name in names[role].items() if name]))


def changes(pair: Pair, refs: list[Item[T]], hyps: list[Item[T]]) -> list[Change[T]]:
    """What became of each item with a wrong token. Both lists are in order."""
    matcher = _Matcher(pair, refs, hyps)
    return matcher.run() if matcher.refs or matcher.hyps else []


class _Matcher(Generic[T]):
    def __init__(self, pair: Pair, refs: list[Item[T]], hyps: list[Item[T]]) -> None:
        self.pair = pair
        self.all_refs, self.all_hyps = refs, hyps
        wrong = pair.ref.wrong
        self.refs = {i.start: i for i in refs if 1 in wrong[i.start : i.stop]}
        wrong = pair.hyp.wrong
        self.hyps = {i.start: i for i in hyps if 1 in wrong[i.start : i.stop]}
        self.found: list[Change[T]] = []

    def run(self) -> list[Change[T]]:
        if self.refs and self.hyps:
            self._pair(0, lambda ref, hyp: ref.name == hyp.name)
            self._pair(0, self._is_clean_swap)
            self._pair(_MOVE_REACH, lambda ref, hyp: ref.name == hyp.name)
            self._pair(0, lambda ref, hyp: ref.group == hyp.group)
            self._pair(_SLIP_REACH, self._is_slip)
            self._pair(0, lambda ref, hyp: True)
        self.found += self._left_over()
        return self.found

    def _pair(self, reach: int, accept: Callable[[Item[T], Item[T]], bool]) -> None:
        for ref in list(self.refs.values()):
            start, stop = self.pair.ref.facing(ref.start, ref.stop)
            near = overlapping(self.all_hyps, start - reach, stop + reach)
            if choices := [hyp for hyp in near if hyp.start in self.hyps and accept(ref, hyp)]:
                hyp = min(choices, key=lambda hyp: abs(hyp.start - start))
                del self.refs[ref.start], self.hyps[hyp.start]
                self.found.append(Change(ref, hyp))

    def _is_clean_swap(self, ref: Item[T], hyp: Item[T]) -> bool:
        """One for one between correct words. That is a swap even if both turn up elsewhere."""
        for side, item in ((self.pair.ref, ref), (self.pair.hyp, hyp)):
            if side.is_wrong(max(0, item.start - 1), item.start):
                return False
            if side.is_wrong(item.stop, item.stop + 1):
                return False
        return ref.group == hyp.group and not self._is_listed_with(ref, hyp.name)

    def _is_listed_with(self, ref: Item[T], name: str) -> bool:
        """`A and B` may come back as `B and A`."""
        side = self.pair.ref
        for other in overlapping(self.all_refs, ref.start - _SLIP_REACH, ref.stop + _SLIP_REACH):
            if other.name == name and side.is_wrong(other.start, other.stop):
                between = side.stems[min(ref.stop, other.stop) : max(ref.start, other.start)]
                if side.cues["list"].issuperset(between):
                    return True
        return False

    def _is_slip(self, ref: Item[T], hyp: Item[T]) -> bool:
        """In the same run of errors, though not face to face."""
        start, stop = self.pair.ref.facing(ref.start, ref.stop)
        between = self.pair.hyp.spoken(min(stop, hyp.stop), max(start, hyp.start))
        return ref.group == hyp.group and all(self.pair.hyp.wrong[at] for at in between)

    def _left_over(self) -> Iterator[Change[T]]:
        """An item may face a correct part of itself: `5 to 10 mg` and `10 mg`."""
        pair = self.pair
        for ref in self.refs.values():
            part, echoed = _counterpart(pair.ref, ref, pair.hyp, self.all_hyps)
            yield Change(ref, part, echoed)
        for hyp in self.hyps.values():
            part, echoed = _counterpart(pair.hyp, hyp, pair.ref, self.all_refs)
            yield Change(part, hyp, echoed)


def _counterpart(
    side: Side, item: Item[T], other: Side, others: list[Item[T]]
) -> tuple[Item[T] | None, bool]:
    start, stop = side.facing(item.start, item.stop)
    near = overlapping(others, start - ECHO_REACH, stop + ECHO_REACH)
    parts = (i for i in near if i.start < stop and start < i.stop and start < stop)
    part = next((i for i in parts if not other.is_wrong(i.start, i.stop)), None)
    return part, any(i.name == item.name for i in near)
