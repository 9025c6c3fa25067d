"""The tabs that show one long table, chosen from several: terms and slices."""

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType

from medwer_engine.stats.changes import changes
from medwer_engine.stats.figures import findings_by_rule
from medwer_engine.stats.slices import served_worst, slice_fields, slices
from medwer_engine.stats.terms import TermTally, confusions, term_grid
from medwer_tui.app.panes.pane import StatsPane
from medwer_tui.app.scene import FEW_SYSTEMS, Scene
from medwer_tui.app.widgets.base import Lines, choice_line, key
from medwer_tui.app.widgets.row_table import TableSource
from medwer_tui.view.blocks import Line, Table
from medwer_tui.view.breakdown_tables import changed_terms_table, slice_table, term_table
from medwer_tui.view.coverage import covering
from medwer_tui.view.system_tables import confusion_table, rule_table

_MOST_CONFUSIONS = 5_000
_TERM_LISTS = {
    "lexicon": "Clinical terms: missed or invented drugs first, then by number of errors.",
    "confusions": "Words that were written in place of others, commonest first.",
    "changed": "Terms that only one of this system and its baseline misses.",
    "protocol": "The terms that medical-WER counts, most often missed first.",
    "rules": "The rules that raised the findings.",
}


class _Prepared(NamedTuple):
    caption: Line
    lead: list[Line]
    source: TableSource


class _Breakdown(StatsPane[_Prepared]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("o", "other", "show the next list", footer="other list")
    ]

    def compose(self) -> ComposeResult:
        yield Lines(classes="caption")
        yield Lines(classes="lead")
        yield self.table
        yield Lines(classes="hint")

    def choices(self, scene: Scene) -> list[str]:
        """The names of the tables that the tab offers."""
        raise NotImplementedError

    def build(self, scene: Scene, choice: str) -> tuple[Table, list[Line]]:
        """A choice's table, and the lines above it."""
        raise NotImplementedError

    def prepare(self, scene: Scene) -> _Prepared:
        scene = scene.compared
        if not (choices := self.choices(scene)):
            empty = "The input has no field, such as speaker, to slice by."
            return _Prepared([], [], TableSource(Table("", [], [], empty=empty)))
        at = self.choice % len(choices)
        table, lead = self.build(scene, choices[at])
        lead.append([(table.note, "muted")] if table.note else [])
        return _Prepared(choice_line(choices, at), lead, TableSource(table, self.table.order))

    def present(self, prepared: _Prepared) -> None:
        self.query_one(".caption", Lines).show([prepared.caption])
        self.query_one(".lead", Lines).show(prepared.lead)
        self.table.show(prepared.source)


class TermsPane(_Breakdown):
    """Errors by term, by confusion or by rule."""

    TITLE = "Terms"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("K", "screen.keyterms", "export the missed terms as keyterms")
    ]

    def choices(self, scene: Scene) -> list[str]:
        return [name for name in _TERM_LISTS if name != "changed" or scene.evaluation.names[1:]]

    def build(self, scene: Scene, choice: str) -> tuple[Table, list[Line]]:
        return self._tabulate(scene, choice), [[(_TERM_LISTS[choice], "")]]

    def _tabulate(self, scene: Scene, choice: str) -> Table:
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
        coverages = [scene.coverages[system] for system in shown]
        grid = term_grid([evaluation.scores[system] for system in shown], mask, protocol)
        names = [evaluation.names[system] for system in shown]
        in_view = shown.index(scene.system)
        grid.sort(key=lambda term: _worst_first(term.systems[in_view]))
        return term_table(grid, names, in_view, coverages, protocol=protocol)


class SlicesPane(_Breakdown):
    """Rates by the values of a field of the input, such as speaker."""

    TITLE = "Slices"

    def choices(self, scene: Scene) -> list[str]:
        return slice_fields(scene.evaluation)

    def build(self, scene: Scene, choice: str) -> tuple[Table, list[Line]]:
        evaluation, names = scene.evaluation, scene.evaluation.names
        parts = scene.keep(
            ("slices", choice), lambda: slices(evaluation, choice, sample=scene.significance.sample)
        )
        table = slice_table(choice, parts, names, evaluation.row_noun, _side_by_side(scene))
        worst = served_worst(parts, choice, names)[scene.system]
        return table, [[(worst, "strong")]]


def _worst_first(tally: TermTally) -> tuple[bool, int]:
    errors = tally.missed + tally.invented
    return not (errors and tally.type == "drug"), -errors


def _side_by_side(scene: Scene) -> list[int]:
    """Of many systems, only the one in view and its baseline."""
    return (
        list(scene.running) if len(scene.running) <= FEW_SYSTEMS else [scene.system, scene.before]
    )
