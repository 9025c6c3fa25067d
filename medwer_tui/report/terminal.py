"""A document through Rich: on a terminal, as plain text, or as SVG."""

import io
from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.rule import Rule
from rich.table import Table as RichTable

from medwer_tui.report.outline import Document, Passage
from medwer_tui.view.blocks import Prose, Table
from medwer_tui.view.cells import cell_len
from medwer_tui.view.layout import Layout
from medwer_tui.view.styles import DARK, rich_text

PAGE_WIDTH = 110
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
    console.print(rich_text([(document.title, "strong"), (f"   {document.subtitle}", "muted")]))
    for section in document.sections:
        console.print()
        console.print(Rule(rich_text([(section.title, "title")]), align="left", style="dim"))
        if section.lead:
            console.print(rich_text([(section.lead, "muted")]))
        for block in section.blocks:
            console.print()
            for part in _parts(block, console.width):
                console.print(part)


def as_text(document: Document) -> str:
    page = io.StringIO()
    _print(document, Console(file=page, width=PAGE_WIDTH, color_system=None))
    return "".join(line.rstrip() + "\n" for line in page.getvalue().splitlines())


def as_terminal_text(document: Document) -> str:
    """In the colours and the width of the terminal on stdout."""
    console = Console()
    with console.capture() as page:
        _print(document, console)
    return page.get()


def as_svg(document: Document) -> str:
    console = Console(file=io.StringIO(), width=PAGE_WIDTH, record=True)
    _print(document, console)
    return recorded_svg(console)


def recorded_svg(console: Console) -> str:
    return console.export_svg(title="medwer-tui", theme=DARK, code_format=_SVG, unique_id="report")


def _parts(block: Table | Prose | Passage, width: int) -> Iterator[RenderableType]:
    if isinstance(block, Passage):
        yield rich_text(block.heading)
        if block.context:
            yield rich_text([(f"previous: {block.context}", "muted")])
        layout = Layout(block.diff, block.shown, width, stacked=False)
        yield from (rich_text(layout.line(y)) for y in range(len(layout)))
        yield from map(rich_text, block.notes)
    elif isinstance(block, Prose):
        if block.title:
            yield rich_text([(block.title, "strong")])
        yield from map(rich_text, block.lines)
    else:
        yield rich_text([(block.title, "strong"), (f"   {block.note}", "muted")])
        yield _table(block, width) if block.rows else rich_text([(block.empty, "muted")])


def _table(block: Table, width: int) -> RichTable:
    def widths(shorten: bool) -> dict[int, int]:
        return {
            at: 2
            + max(cell_len(column.title), *(row.cells[at].width(shorten) for row in block.rows))
            for at, column in enumerate(block.columns)
        }

    shorten = sum(widths(False).values()) > width
    needs = widths(shorten)
    for at in sorted(needs, key=lambda at: -block.columns[at].optional):
        if block.columns[at].optional and sum(needs.values()) > width:
            del needs[at]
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
            rich_text([(column.title, "muted")]),
            justify="right" if column.numeric else "left",
            no_wrap=column.numeric,
            overflow="fold",
        )
    for row in block.rows:
        table.add_row(*(rich_text([row.cells[at].fragment(needs[at] - 2)]) for at in needs))
    return table
