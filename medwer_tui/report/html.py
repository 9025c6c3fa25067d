"""A document as one HTML file that loads nothing and runs nothing."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import groupby

from medwer_tui.report.outline import (
    DETAIL,
    Blanks,
    Block,
    Document,
    Example,
    Facts,
    Passage,
    Section,
)
from medwer_tui.view.blocks import Bar, Cell, Line, Prose, Table
from medwer_tui.view.cells import clip_middle
from medwer_tui.view.safe import safe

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
    if document.front:
        yield _front(header, document.front)
    yield '<main class="sheet">\n' + header * (not document.front)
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
    yield "</aside>\n" * bool(number) + "</body>\n</html>\n"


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
        case Example(heading, place, facts):
            return (
                f'<article class="example by-{heading[0][1]}"><h3>{html_line(heading)} '
                f"<small>{_escape(place)}</small></h3>{_block(facts)}</article>\n"
            )
        case Blanks(labels):
            return f'<div class="blanks">{"".join(f"<p>{label}</p>" for label in labels)}</div>\n'
        case Passage():
            return html_passage(block.written(html_line))


def html_passage(passage: Passage[str]) -> str:
    context = passage.context and f'<p class="context">previous: {_escape(passage.context)}</p>'
    sides = [f"<div><h4>{_escape(label)}</h4>{side}</div>" for label, side in passage.sides]
    heading, notes = html_line(passage.heading), _paragraphs(passage.notes)
    return (
        f'<article class="passage"><h3>{heading}</h3>{notes}'
        f'{context}<div class="pair">{"".join(sides)}</div></article>\n'
    )


def _front(header: str, sections: Sequence[Section]) -> str:
    sections = [replace(one, blocks=list(map(_halved, one.blocks))) for one in sections]
    page = "".join(_sections(sections))
    texts = re.findall(r"<(p|dd|h3)\b(.*?)</\1>", page)
    lines = sum(len(re.sub("<.*?>", "", text)) // _LINE + 1 for _, text in texts)
    lines += page.count("<tr>") // page.count("<table>")
    size = " dense" * (lines > _ROOMY_LINES) + " densest" * (lines > _DENSE_LINES)
    return f'<div class="sheet front{size}">\n{header}{page}</div>\n'


def _halved(block: Block | str) -> Block | str:
    if not isinstance(block, Table) or len(block.rows) <= _WHOLE_ROWS:
        return block
    kept = [at for at, column in enumerate(block.columns) if not column.optional]
    columns = [block.columns[at] for at in kept]
    columns = [column._replace(title=column.short_title or column.title) for column in columns]
    rows = [row._replace(cells=[row.cells[at] for at in kept]) for row in block.rows]
    middle = (len(rows) + 1) // 2
    halves = (Table("", columns, half) for half in (rows[:middle], rows[middle:]))
    tables = "".join(_grid(half, _NAME_IN_A_HALF) for half in halves)
    return f'<div class="halves">{tables}</div>{_note(block)}'


def _sections(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        yield f"<section><h2>{_escape(section.title)}</h2>\n"
        yield from _contents(section)
        yield "</section>\n"


def _contents(section: Section) -> Iterator[str]:
    if section.lead:
        yield f'<p class="lead">{_escape(section.lead)}</p>\n'
    for are_tables, blocks in groupby(section.blocks, lambda block: isinstance(block, Table)):
        yield '<div class="tables">' * are_tables
        yield from (block if isinstance(block, str) else _block(block) for block in blocks)
        yield "</div>\n" * are_tables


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
    return "".join(
        [
            f'<span class="{role}">{_escape(text)}</span>' if role else _escape(text)
            for text, role in line
            if text
        ]
    )


def _escape(text: str) -> str:
    return html.escape(safe(text))
