"""A document through Rich: on a terminal, as plain text, or as SVG."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from rich import box
from rich.console import Console, RenderableType
from rich.rule import Rule
from rich.table import Table as RichTable
from rich.text import Text

from medwer_tui.report.document import (
    CODE,
    DETAIL,
    AlignedText,
    Blanks,
    Block,
    Document,
    Example,
    Facts,
)
from medwer_tui.view.blocks import DARK, Column, Line, Prose, Table, rich_text, width_of
from medwer_tui.view.widths import cell_len

PAGE_WIDTH = 110
_BLANK = "_" * 40
_LONGEST_LABEL = 18
# Rich's own template fetches a web font.
_SVG = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>
.{unique_id}-matrix {{ font: {char_height}px/{line_height}px "Fira Code", monospace }}
.{unique_id}-title {{ font: bold 18px sans-serif }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def _print(document: Document, console: Console) -> None:
    console.print(_text([(document.title, "strong"), (f"   {document.subtitle}", "muted")]))
    detail = (replace(part, title=f"{DETAIL}: {part.title}") for part in document.detail)
    for section in chain(document.first_page, document.body, detail):
        console.print()
        console.print(Rule(_text([(section.title, "title")]), align="left", style="dim"))
        if section.lead:
            console.print(_text([(section.lead, "muted")]))
        for number, block in enumerate(section.blocks):
            if number or section.lead:
                console.print()
            for part in [block] if isinstance(block, str) else _parts(block, console.width):
                console.print(part)


def as_text(document: Document) -> str:
    """A document as plain text, `PAGE_WIDTH` wide."""
    page = io.StringIO()
    _print(document, Console(file=page, width=PAGE_WIDTH, color_system=None))
    return "".join(line.rstrip() + "\n" for line in page.getvalue().splitlines())


def as_terminal_text(document: Document) -> str:
    """A document in the colours and the width of the terminal on stdout."""
    console = Console()
    with console.capture() as page:
        _print(document, console)
    return page.get()


def as_svg(document: Document) -> str:
    """A document as a picture of a terminal."""
    console = Console(file=io.StringIO(), width=PAGE_WIDTH, record=True)
    _print(document, console)
    return recorded_svg(console)


def recorded_svg(console: Console) -> str:
    """What a console has recorded, as an SVG that fetches nothing."""
    return console.export_svg(title="medwer-tui", theme=DARK, code_format=_SVG, unique_id="report")


def _text(line: Line) -> Text:
    return rich_text((text, "muted" if role == CODE else role) for text, role in line)


def _parts(block: Block, width: int) -> Iterator[RenderableType]:
    match block:
        case AlignedText(heading, context, sides, notes):
            yield _text(heading)
            yield _labelled([("previous", [(context, "muted")]), *sides] if context else sides)
            yield from map(_text, notes)
        case Example(_, heading, place, facts):
            whole = [*heading, (f"   {place}", "muted")]
            yield from map(
                _text, [whole] if width_of(whole) <= width else [heading, [(place, "muted")]]
            )
            yield _labelled(facts.lines)
        case Facts(lines):
            yield _labelled(lines)
        case Blanks(labels):
            yield _labelled((label, [(_BLANK, "muted")]) for label in labels)
        case Prose(title, lines):
            yield from map(_text, [[(title, "strong")], *lines] if title else lines)
        case Table(title, _, rows, note, empty):
            if title:
                yield _text([(title, "strong")])
            if rows:
                yield _table(block, width)
            if remark := note if rows else empty:
                yield _text([(remark, "muted")])


def _labelled(lines: Iterable[tuple[str, Line]]) -> RichTable:
    grid = RichTable.grid(padding=(0, 2, 0, 0))
    grid.add_column(max_width=_LONGEST_LABEL, overflow="fold")
    grid.add_column(overflow="fold")
    for label, line in lines:
        grid.add_row(_text([(label, "muted")]), _text(line))
    return grid


def _table(block: Table, width: int) -> RichTable:
    def title(column: Column, shorten: bool) -> str:
        return (shorten and column.short_title) or column.title

    def widths(shorten: bool) -> dict[int, int]:
        return {
            at: 2
            + max(
                cell_len(title(column, shorten)),
                *(row.cells[at].width(shorten) for row in block.rows),
            )
            for at, column in enumerate(block.columns)
        }

    whole = widths(False)
    shorten = sum(whole.values()) > width
    needs = widths(shorten)
    is_name = {at for at in needs if block.rows[0].cells[at].among}
    for at in is_name:
        needs[at] = min(needs[at], max(width // 4, width - sum(needs.values()) + needs[at]))
    for at in sorted(needs, key=lambda at: -block.columns[at].optional):
        if block.columns[at].optional and sum(needs.values()) > width:
            del needs[at]
    if sum(whole[at] for at in needs) <= width:
        shorten, needs = False, {at: whole[at] for at in needs}
    table = RichTable(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        border_style="dim",
    )
    for at in needs:
        column = block.columns[at]
        table.add_column(
            _text([(title(column, shorten), "muted")]),
            justify="right" if column.numeric else "left",
            no_wrap=column.numeric or at in is_name,
            overflow="fold",
        )
    for row in block.rows:
        table.add_row(*(_text([row.cells[at].fragment(needs[at] - 2)]) for at in needs))
    return table
