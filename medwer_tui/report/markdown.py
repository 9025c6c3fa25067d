"""A document as Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby

from medwer_tui.report.outline import Document, Passage
from medwer_tui.view.blocks import Line, Prose, Table
from medwer_tui.view.layout import flowed
from medwer_tui.view.safe import safe

_BOLD = {"strong", "critical", "major", "error", "near", "missed", "in-critical", "in-major"}
# The last three would become links, which a viewer may follow or preview.
_SYNTAX = re.compile(r"[\\`*_\[\]|#~$!]|^[-+=]|(?<=^\d)[.)]|:(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def as_markdown(document: Document) -> str:
    paragraphs = [f"# {_escape(document.title)}", _escape(document.subtitle)]
    for section in document.sections:
        paragraphs += [f"## {_escape(section.title)}", _escape(section.lead)]
        for block in section.blocks:
            paragraphs += _paragraphs(block)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _paragraphs(block: Table | Prose | Passage) -> Iterator[str]:
    if isinstance(block, Passage):
        yield "### " + _escape("".join(text for text, _ in block.heading))
        lines = [f"previous: {_escape(block.context)}"] if block.context else []
        lines += [
            f"{_escape(side.label)}: {_inline(flowed(block.diff, block.shown, number))}"
            for number, side in enumerate(block.diff.sides)
        ]
        yield "\n>\n".join(f"> {line}" for line in lines)
        yield "\n".join(f"- {_inline(note)}" for note in block.notes)
        return
    if block.title:
        yield f"### {_escape(block.title)}"
    if isinstance(block, Prose):
        yield "\n".join(f"- {_inline(line)}" for line in block.lines)
    elif block.rows:
        rows = [
            [_escape(column.title) for column in block.columns],
            ["---:" if column.numeric else "---" for column in block.columns],
            *([_escape(cell.text) for cell in row.cells] for row in block.rows),
        ]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
        yield _escape(block.note)
    else:
        yield _escape(block.empty)


def _inline(line: Line) -> str:
    parts = []
    for bold, fragments in groupby(line, lambda fragment: fragment[1] in _BOLD):
        text = _escape("".join(text for text, _ in fragments))
        core = text.strip()
        parts.append(text.replace(core, f"**{core}**", 1) if bold and core else text)
    return "".join(parts).strip()


def _escape(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", safe(text)).translate(_ENTITIES)
