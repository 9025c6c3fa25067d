"""A document as Markdown."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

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
from medwer_tui.view.blocks import Line, Prose, Table, plain
from medwer_tui.view.safe import safe

_BOLD = {"strong", "critical", "major", "error", "near", "missed", "in-critical", "in-major"}
# The last three would become links, which a viewer may follow or preview.
_SYNTAX = re.compile(r"[\\`*_\[\]|#~$!]|^[-+=]|(?<=^\d)[.)]|:(?=//)|(?<=www)\.|@")
_BLANK = "\\_" * 32


def as_markdown(document: Document) -> Iterator[str]:
    """A document as Markdown, in pieces."""
    yield _spaced([f"# {_escape(document.title)}", _escape(document.subtitle)])
    if document.first_page:
        yield from _sections(document.first_page)
        yield "---\n\n"
    yield from _sections(document.body)
    for number, section in enumerate(document.detail):
        if number == 0:
            yield f"## {DETAIL}\n\n"
        # A summary is HTML, where a backslash escapes nothing and a link is not made.
        title = re.sub(r"[^\w ,:-]", lambda mark: f"&#{ord(mark[0])};", safe(section.title))
        yield f"<details><summary>{title}</summary>\n\n"
        yield from _contents(section)
        yield "</details>\n\n"


def markdown_pair(pair: AlignedText[str]) -> str:
    """An aligned pair as Markdown. Its sides are in Markdown already."""
    context = [("previous", _escape(pair.context).strip())] if pair.context else []
    heading = f"### {_escape(plain(pair.heading))}"
    return _spaced(
        [heading, _quoted([*context, *pair.sides]), _list(map(markdown_line, pair.notes))]
    )


def _sections(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        yield f"## {_escape(section.title)}\n\n"
        yield from _contents(section)


def _contents(section: Section) -> Iterator[str]:
    yield _spaced([_escape(section.lead)])
    for block in section.blocks:
        if isinstance(block, AlignedText):
            yield markdown_pair(block.written(markdown_line))
        else:
            yield block if isinstance(block, str) else _spaced(_paragraphs(block))


def _spaced(paragraphs: Iterable[str]) -> str:
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph)


def _paragraphs(block: Block) -> Iterator[str]:
    match block:
        case Example(_, heading, place, facts):
            yield f"{markdown_line(heading)} ({_escape(place)})"
            yield _quoted((label, markdown_line(line)) for label, line in facts.lines)
        case Facts(lines):
            yield _list(f"**{_escape(label)}:** {markdown_line(line)}" for label, line in lines)
        case Blanks(labels):
            yield from (f"{label}: {_BLANK}" for label in labels)
        case Prose(title, lines):
            yield title and f"### {_escape(title)}"
            yield from map(markdown_line, lines)
        case Table():
            yield block.title and f"### {_escape(block.title)}"
            yield from (
                (_table(block), _escape(block.note)) if block.rows else [_escape(block.empty)]
            )


def _table(table: Table) -> str:
    rows = [
        [_escape(column.title) for column in table.columns],
        ["---:" if column.numeric else "---" for column in table.columns],
        *([markdown_line([(cell.text, "")]) for cell in row.cells] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _quoted(lines: Iterable[tuple[str, str]]) -> str:
    return "\n>\n".join(f"> {_escape(label)}: {line}" for label, line in lines)


def markdown_line(line: Line) -> str:
    """A line as Markdown, in which the roles that matter are bold."""
    parts = []
    for bold, fragments in groupby(line, lambda fragment: fragment[1] in _BOLD):
        text = _escape("".join([text for text, _ in fragments]))
        core = text.strip()
        parts.append(text.replace(core, f"**{core}**", 1) if bold and core else text)
    return "".join(parts).strip()


def _escape(text: str) -> str:
    return escape(_SYNTAX.sub(r"\\\g<0>", safe(text)), quote=False)
