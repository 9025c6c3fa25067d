"""A document as one HTML file that loads nothing and runs nothing."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import groupby
from math import ceil

from medwer_tui.report.document import (
    DETAIL,
    AlignedText,
    Blanks,
    Block,
    Document,
    Example,
    Facts,
    Section,
)
from medwer_tui.view.blocks import Bar, Cell, Line, Prose, Table, plain
from medwer_tui.view.safe import safe
from medwer_tui.view.widths import clip_middle

_WIDE_FROM_COLUMNS = 6
_LONGEST_NAME = 40
_WHOLE_ROWS = 12
"""With more, the first page's table is set in two halves."""
_LINE = 115
_ROOMY_LINES, _DENSE_LINES = 38, 50
"""With more than each of these, the first page is set smaller, so that it stays one page."""
_NAME_IN_A_HALF = 26
_LONGEST_SUBTITLE = 300


def as_html(document: Document) -> Iterator[str]:
    """A document as HTML, in pieces."""
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    title = _escape(document.title)
    subtitle = _escape(clip_middle(document.subtitle, _LONGEST_SUBTITLE))
    header = f"<header><h1>{title}</h1><p>{subtitle}</p></header>\n"
    yield f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
"""
    if document.first_page:
        yield _first_page(header, document.first_page) + '<main class="sheet">\n'
    else:
        yield '<main class="sheet">\n' + header
    yield from _sections(document.body)
    yield "</main>\n"
    number = 0
    for number, section in enumerate(document.detail, 1):
        if number == 1:
            yield f'<aside class="sheet"><h2>{DETAIL}</h2>\n'
            yield '<p class="muted">Only the parts that you open are printed.</p>\n'
        yield f"<details><summary>{_escape(section.title)}</summary>\n"
        yield from _contents(section)
        yield "</details>\n"
    if number:
        yield "</aside>\n"
    yield "</body>\n</html>\n"


def _block(block: Block) -> str:
    match block:
        case Table():
            return _table(block)
        case Prose(title, lines):
            heading = f"<h3>{_escape(title)}</h3>" if title else ""
            return f'<div class="prose">{heading}{_paragraphs(lines)}</div>\n'
        case Facts(lines):
            pairs = (
                f"<dt>{_escape(label)}</dt><dd>{html_line(line)}</dd>" for label, line in lines
            )
            return f"<dl>{''.join(pairs)}</dl>\n"
        case Example(severity, heading, place, facts):
            return (
                f'<article class="example by-{severity}"><h3>{html_line(heading)} '
                f"<small>{_escape(place)}</small></h3>{_block(facts)}</article>\n"
            )
        case Blanks(labels):
            return f'<div class="blanks">{"".join(f"<p>{label}</p>" for label in labels)}</div>\n'
        case AlignedText():
            return html_pair(block.written(html_line))


def html_pair(pair: AlignedText[str]) -> str:
    """An aligned pair as HTML. Its sides are in HTML already."""
    context = pair.context and f'<p class="context">previous: {_escape(pair.context)}</p>'
    sides = [f"<div><h4>{_escape(label)}</h4>{side}</div>" for label, side in pair.sides]
    heading, notes = html_line(pair.heading), _paragraphs(pair.notes)
    return (
        f'<article class="passage"><h3>{heading}</h3>{notes}'
        f'{context}<div class="pair">{"".join(sides)}</div></article>\n'
    )


def _first_page(header: str, sections: Sequence[Section]) -> str:
    lines = sum(_wrapped(section.lead) + sum(map(_height, section.blocks)) for section in sections)
    size = " dense densest" if lines > _DENSE_LINES else " dense" if lines > _ROOMY_LINES else ""
    halved = (replace(section, blocks=list(map(_halved, section.blocks))) for section in sections)
    return f'<div class="sheet front{size}">\n{header}{"".join(_sections(halved))}</div>\n'


def _height(block: Block | str) -> int:
    """About how many lines a block of the first page takes in print."""
    match block:
        case Table(rows=rows, note=note):
            return 1 + (len(rows) if len(rows) <= _WHOLE_ROWS else len(rows) // 2) + _wrapped(note)
        case Prose(title, lines):
            return _wrapped(title) + sum(_wrapped(plain(line)) for line in lines)
        case Facts(lines):
            return sum(_wrapped(plain(line)) for _, line in lines)
        case Example(_, heading, place, facts):
            return _wrapped(f"{plain(heading)} {place}") + _height(facts)
        case Blanks(labels):
            return len(labels)
    raise TypeError(f"a {type(block).__name__} does not go on the first page")


def _wrapped(text: str) -> int:
    return ceil(len(text) / _LINE)


def _halved(block: Block | str) -> Block | str:
    if not isinstance(block, Table) or len(block.rows) <= _WHOLE_ROWS:
        return block
    narrow = block.without_optional(1)
    columns = [
        column._replace(title=column.short_title or column.title) for column in narrow.columns
    ]
    rows = narrow.rows
    middle = (len(rows) + 1) // 2
    halves = (Table("", columns, half) for half in (rows[:middle], rows[middle:]))
    tables = "".join(_grid(half, _NAME_IN_A_HALF) for half in halves)
    return f'<div class="halves">{tables}</div>{_note(block)}'


def _sections(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        look = f' class="{section.look}"' if section.look else ""
        yield f"<section{look}><h2>{_escape(section.title)}</h2>\n"
        yield from _contents(section)
        yield "</section>\n"


def _contents(section: Section) -> Iterator[str]:
    if section.lead:
        yield f'<p class="lead">{_escape(section.lead)}</p>\n'
    for are_tables, blocks in groupby(section.blocks, lambda block: isinstance(block, Table)):
        written = (block if isinstance(block, str) else _block(block) for block in blocks)
        yield from ['<div class="tables">', *written, "</div>\n"] if are_tables else written


def _table(table: Table) -> str:
    wide = ' class="wide"' if len(table.columns) >= _WIDE_FROM_COLUMNS else ""
    caption = f"<figcaption>{_escape(table.title)}</figcaption>" if table.title else ""
    body = _paragraphs([[(table.empty, "muted")]])
    if table.rows:
        body = _grid(table, _LONGEST_NAME) + _note(table)
    return f"<figure{wide}>{caption}{body}</figure>\n"


def _note(table: Table) -> str:
    return f'<p class="note">{_escape(table.note)}</p>' if table.note else ""


def _grid(table: Table, name_width: int) -> str:
    kinds = [' class="number"' if column.numeric else "" for column in table.columns]
    head = "".join(
        f'<th{kind} title="{_escape(column.explanation)}">{_escape(column.title)}</th>'
        for kind, column in zip(kinds, table.columns, strict=True)
    )
    rows = "".join(
        "<tr>"
        + "".join(
            _cell(cell, kind, name_width) for kind, cell in zip(kinds, row.cells, strict=True)
        )
        + "</tr>\n"
        for row in table.rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table>"


def _cell(cell: Cell, kind: str, name_width: int) -> str:
    if cell.among:
        name = html_line([cell.fragment(name_width)])
        return f'<td class="name" title="{_escape(cell.text)}">{name}</td>'
    content = _chart(cell.bar, cell.role) if cell.bar else html_line([(cell.text, cell.role)])
    return f"<td{kind}>{content}</td>"


def _chart(bar: Bar, role: str) -> str:
    if bar.zero is None:
        shapes = f'<rect y="10%" height="80%" width="{bar.value:.1%}"/>'
    else:
        shapes = f'<line class="zero" x1="{bar.zero:.1%}" x2="{bar.zero:.1%}" y1="-40%" y2="140%"/>'
        shapes += f'<circle cx="{bar.value:.1%}" cy="50%" r="3.5"/>'
    if bar.interval:
        shapes += '<line x1="{:.1%}" x2="{:.1%}" y1="50%" y2="50%"/>'.format(*bar.interval)
    return f'<svg class="{role}" aria-hidden="true">{shapes}</svg>'


def _paragraphs(lines: Sequence[Line]) -> str:
    return "".join([f"<p>{html_line(line)}</p>" for line in lines])


def html_line(line: Line) -> str:
    """A line as HTML, with its roles as classes."""
    return "".join(
        [
            f'<span class="{role}">{_escape(text)}</span>' if role else _escape(text)
            for text, role in line
            if text
        ]
    )


def _escape(text: str) -> str:
    return html.escape(safe(text))
