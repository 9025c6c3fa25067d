"""A document as one HTML file that loads nothing and runs nothing."""

import html
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby

from medwer_tui.report.outline import Document, Passage, Section
from medwer_tui.view.blocks import Bar, Cell, Line, Prose, Table
from medwer_tui.view.layout import flowed
from medwer_tui.view.safe import safe

_WIDE_FROM_COLUMNS = 7


def as_html(document: Document) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    numbered = list(enumerate(document.sections, 1))
    links = "".join(f'<a href="#s{n}">{_escape(section.title)}</a>' for n, section in numbered)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{_escape(document.title)}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{_escape(document.title)}</h1><p>{_escape(document.subtitle)}</p></header>
<nav>{links}</nav>
<main>
{"".join(_section(*item) for item in numbered)}</main>
</body>
</html>
"""


def _section(number: int, section: Section) -> str:
    parts = [f'<section id="s{number}"><h2>{_escape(section.title)}</h2>']
    if section.lead:
        parts.append(f'<p class="muted">{_escape(section.lead)}</p>')
    for are_tables, blocks in groupby(section.blocks, lambda block: isinstance(block, Table)):
        body = "\n".join(map(_block, blocks))
        parts.append(f'<div class="tables">{body}</div>' if are_tables else body)
    return "\n".join(parts) + "</section>\n"


def _block(block: Table | Prose | Passage) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Prose):
        title = f"<h3>{_escape(block.title)}</h3>" if block.title else ""
        return f'<div class="prose">{title}{_paragraphs(block.lines)}</div>'
    sides = "".join(
        f"<div><h4>{_escape(side.label)}</h4>{_inline(flowed(block.diff, block.shown, n))}</div>"
        for n, side in enumerate(block.diff.sides)
    )
    context = f'<p class="context">previous: {_escape(block.context)}</p>' if block.context else ""
    return (
        f"<article><h3>{_inline(block.heading)}</h3>{_paragraphs(block.notes)}"
        f'{context}<div class="pair">{sides}</div></article>'
    )


def _table(table: Table) -> str:
    kinds = [' class="number"' if column.numeric else "" for column in table.columns]
    head = "".join(
        f'<th{kind} title="{_escape(column.explanation)}">{_escape(column.title)}</th>'
        for kind, column in zip(kinds, table.columns, strict=True)
    )
    rows = "".join(
        "<tr>"
        + "".join(
            f"<td{kind}>{_cell(cell)}</td>" for kind, cell in zip(kinds, row.cells, strict=True)
        )
        + "</tr>\n"
        for row in table.rows
    )
    body = f"<table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table>"
    wide = ' class="wide"' if len(table.columns) >= _WIDE_FROM_COLUMNS else ""
    return (
        f"<figure{wide}><figcaption>{_escape(table.title)} <small>{_escape(table.note)}</small>"
        f"</figcaption>{body if rows else _paragraphs([[(table.empty, 'muted')]])}</figure>"
    )


def _cell(cell: Cell) -> str:
    return _chart(cell.bar, cell.role) if cell.bar else _inline([(cell.text, cell.role)])


def _chart(bar: Bar, role: str) -> str:
    if bar.zero is None:
        shapes = f'<rect y="2" height="12" width="{bar.value:.1%}"/>'
    else:
        shapes = f'<line class="zero" x1="{bar.zero:.1%}" x2="{bar.zero:.1%}" y1="-6" y2="22"/>'
        shapes += f'<circle cx="{bar.value:.1%}" cy="8" r="4"/>'
    if bar.interval:
        shapes += '<line x1="{:.1%}" x2="{:.1%}" y1="8" y2="8"/>'.format(*bar.interval)
    return f'<svg class="{role}" aria-hidden="true">{shapes}</svg>'


def _paragraphs(lines: Sequence[Line]) -> str:
    return "".join(f"<p>{_inline(line)}</p>" for line in lines)


def _inline(line: Line) -> str:
    parts = []
    for role, fragments in groupby(line, lambda fragment: fragment[1]):
        text = _escape("".join(text for text, _ in fragments))
        parts.append(f'<span class="{role}">{text}</span>' if role and text else text)
    return "".join(parts)


def _escape(text: str) -> str:
    return html.escape(safe(text))
