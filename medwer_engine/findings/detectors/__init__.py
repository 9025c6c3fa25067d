"""The detectors, one module for each kind of finding, and here what they all share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, Literal, NamedTuple, TypeVar

from medwer_engine.findings.pair import Change, Item, Pair, Side
from medwer_engine.language.language import Language
from medwer_engine.support.spans import Range

T = TypeVar("T")


class Alone(NamedTuple, Generic[T]):
    """An item that only one side has."""

    own: Side
    other: Side
    item: Item[T]
    is_lost: bool
    echoed: bool
    """The other side says the same close by, so this was a repeat or a stutter."""
    instead: Item[T] | None
    """What stands in its place, if that is an item for another detector."""

    @property
    def event(self) -> Literal["lost", "added"]:
        return "lost" if self.is_lost else "added"

    def is_stutter(self, among: str) -> bool:
        """With two drugs or body parts close by, the same dose or side twice is no stutter."""
        return self.echoed and not self.own.names_several(among, *self.item.at)

    def places(self, facing: Range | None = None) -> tuple[Range | None, Range | None]:
        """The reference's range and the hypothesis's."""
        return (self.item.at, facing) if self.is_lost else (facing, self.item.at)


class Detector(ABC):
    """Made for one pair, if `listens_for` and `concerns` let it through."""

    def __init__(self, pair: Pair) -> None:
        self.pair, self.ref, self.hyp = pair, pair.ref, pair.hyp
        self.cues, self.report = pair.cues, pair.report

    @classmethod
    def listens_for(cls, language: Language) -> frozenset[str] | None:
        """The rare words of which one must be wrong, if the detector has such."""
        return None

    @staticmethod
    def concerns(pair: Pair) -> object:
        """A quick test, which most pairs fail."""
        return True

    @abstractmethod
    def detect(self) -> None:
        """Reports its findings to the pair."""


class ItemDetector(Detector, Generic[T]):
    """Judges what became of the things of one sort: drugs, amounts, sides."""

    judges_halves: ClassVar[bool] = False
    """Whether an item still counts, alone, when its counterpart is not this detector's."""

    @abstractmethod
    def changes(self) -> Iterable[Change[T]]:
        """What became of each item with a wrong token."""

    @abstractmethod
    def changed(self, ref: Item[T], hyp: Item[T], echoed: bool) -> None:
        """Judges two items that stand for each other."""

    @abstractmethod
    def alone(self, lone: Alone[T]) -> None:
        """Judges an item that was lost or added."""

    def claims(self, side: Side, item: Item[T]) -> bool:
        """Whether an item is this detector's to judge."""
        return side.is_open(*item.at)

    def detect(self) -> None:
        for said, heard, echoed in self.changes():
            ref = said if said and self.claims(self.ref, said) else None
            hyp = heard if heard and self.claims(self.hyp, heard) else None
            if said and heard and said.group == heard.group:
                # A passage accounts for what is gone or added, but not for what is changed.
                if hyp and self.pair.is_in_lost_passage(said.start):
                    ref = said
                elif ref and self.pair.is_in_added_passage(heard.start):
                    hyp = heard
            if ref and hyp:
                self.changed(ref, hyp, echoed)
            elif ref and (self.judges_halves or not heard):
                self.alone(Alone(self.ref, self.hyp, ref, True, echoed, heard))
            elif hyp and (self.judges_halves or not said):
                self.alone(Alone(self.hyp, self.ref, hyp, False, echoed, said))
