"""The tabs that show one long table, chosen from several: terms and slices."""

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType

from medwer_engine.stats.changes import changes
from medwer_engine.stats.figures import findings_by_rule
from medwer_engine.stats.slices import Slice, served_worst, slice_fields, slices
from medwer_engine.stats.terms import confusions, term_grid
from medwer_tui.app.keys import key
from medwer_tui.app.panes.tally import TallyPane
from medwer_tui.app.scene import FEW_SYSTEMS, Scene
from medwer_tui.app.sources.source import TableSource
from medwer_tui.app.widgets.lines import Lines, choice_line
from medwer_tui.app.widgets.row_table import RowTable
from medwer_tui.view.blocks import Line, Table
from medwer_tui.view.breakdown_tables import changed_terms_table, slice_table, term_table
from medwer_tui.view.coverage import covering
from medwer_tui.view.system_tables import confusion_table, rule_table

_MOST_CONFUSIONS = 5_000


class _Prepared(NamedTuple):
    caption: Line
    lead: list[Line]
    source: TableSource


class _Sheet(TallyPane[_Prepared]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("o", "other", "show the next list", footer="other list")
    ]

    def __init__(self) -> None:
        super().__init__()
        self._choice = 0

    def compose(self) -> ComposeResult:
        yield Lines(classes="caption")
        yield Lines(classes="lead")
        yield RowTable()
        yield Lines(classes="hint")

    def choices(self, scene: Scene) -> list[str]:
        raise NotImplementedError

    def build(self, scene: Scene, choice: str) -> Table:
        raise NotImplementedError

    def introduce(self, scene: Scene, choice: str, table: Table) -> tuple[str, list[Line]]:
        """A note beside the choices, and the lines under them."""
        raise NotImplementedError

    def prepare(self, scene: Scene) -> _Prepared:
        scene = scene.compared
        if not (choices := self.choices(scene)):
            empty = "The input has no field, such as speaker, to slice by."
            return _Prepared([], [], TableSource(Table("", [], [], empty=empty)))
        at = self._choice % len(choices)
        table = self.build(scene, choices[at])
        note, lead = self.introduce(scene, choices[at], table)
        caption = [*choice_line(choices, at), (note and f"│ {note}", "muted")]
        return _Prepared(caption, lead, TableSource(table, self.table.order))

    def present(self, prepared: _Prepared) -> None:
        self.query_one(".caption", Lines).show([prepared.caption])
        self.query_one(".lead", Lines).show(prepared.lead)
        self.table.show(prepared.source)

    def action_other(self) -> None:
        self._choice += 1
        self.start_afresh()


class TermsPane(_Sheet):
    TITLE = "Terms"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("K", "screen.keyterms", "export the missed terms as keyterms")
    ]

    def choices(self, scene: Scene) -> list[str]:
        changed = ["changed"] * (len(scene.evaluation.names) > 1)
        return ["lexicon", "confusions", *changed, "protocol", "rules"]

    def introduce(self, scene: Scene, choice: str, table: Table) -> tuple[str, list[Line]]:
        return "; ".join(filter(None, ("K: keyterms", table.note))), []

    def build(self, scene: Scene, choice: str) -> Table:
        evaluation, mask = scene.evaluation, scene.mask
        if choice == "confusions":
            return confusion_table(confusions(scene.scores, mask, _MOST_CONFUSIONS))
        if choice == "changed":
            return changed_terms_table(changes(evaluation, scene.before, scene.system, mask))
        if choice == "rules":
            table = rule_table(findings_by_rule(scene.scores, mask))
            return covering(table, scene.coverages[scene.system])
        protocol = choice == "protocol"
        shown = _side_by_side(scene)
        coverages = None if protocol else [scene.coverages[one] for one in shown]
        grid = term_grid([evaluation.scores[one] for one in shown], mask, protocol)
        names = [evaluation.names[one] for one in shown]
        return term_table(grid, names, shown.index(scene.system), coverages)


class SlicesPane(_Sheet):
    TITLE = "Slices"

    def choices(self, scene: Scene) -> list[str]:
        return slice_fields(scene.evaluation)

    def build(self, scene: Scene, choice: str) -> Table:
        names, noun = scene.evaluation.names, scene.evaluation.row_noun
        return slice_table(choice, _slices(scene, choice), names, noun, _side_by_side(scene))

    def introduce(self, scene: Scene, choice: str, table: Table) -> tuple[str, list[Line]]:
        sentences = served_worst(_slices(scene, choice), choice, scene.evaluation.names)
        return "", [[(sentences[scene.system], "strong")], [(table.note, "muted")]]


def _slices(scene: Scene, field: str) -> list[Slice]:
    return scene.keep(
        ("slices", field), lambda: slices(scene.evaluation, field, sample=scene.significance.sample)
    )


def _side_by_side(scene: Scene) -> list[int]:
    """Of many systems, only the one in view and its baseline."""
    return (
        list(scene.running) if len(scene.running) <= FEW_SYSTEMS else [scene.system, scene.before]
    )
