"""The user's own equivalences: `source<TAB>target` lines and sclite's plain `A => B` rules."""

import os
import re
from collections.abc import Iterable

from medwer_engine.errors import InputError
from medwer_engine.language.language import language_for
from medwer_engine.language.tables import BASE
from medwer_engine.readers.table_rows import list_cells
from medwer_engine.support.notices import Notice
from medwer_engine.support.textfile import read_text
from medwer_engine.tokens.kinds import FREE
from medwer_engine.tokens.tokenizer import Tokens

LONGEST_PHRASE = 16

_HEADINGS = {
    ("source", "target"),
    ("from", "to"),
    ("ref", "hyp"),
    ("reference", "hypothesis"),
    ("term", "synonym"),
    ("abbreviation", "expansion"),
}
_SETTING = re.compile(r"\*\s*(?:name|desc|format|max_nrules|copy_no_hit|case_sensitive)\b", re.I)
_CONTEXT = re.compile(r"/([^/{}]*)__([^/{}]*)$")
_OTHER_SEPARATORS = (r"\s*(?:->|→)\s*", r"\s+=\s+", r"\s*\|\s*", r" {2,}")


def read_glm(
    path: str | os.PathLike[str], notices: list[Notice] | None = None
) -> list[tuple[str, str]]:
    """The rules of a GLM file, in order and without repeats."""
    rules: list[tuple[str, str]] = []
    lines = [
        (number, text)
        for number, line in enumerate(read_text(path, notices).splitlines(), 1)
        if (text := line.lstrip("\ufeff").partition(";;")[0].strip(" ")).strip("\t ,;")
        and not text.lstrip().startswith("#")
        and not _SETTING.match(text)
    ]
    cells = [(number, _cells(text, f"{path}:{number}")) for number, text in lines]
    # Whatever stands above a heading is a title.
    first = next((n for n, (_, row) in enumerate(cells) if len(row) > 1), 0)
    if cells and _is_heading(cells[first][1]):
        cells = cells[first + 1 :]
    for number, row in cells:
        if not row:
            continue
        source, *targets = row
        if not targets or not source:
            raise InputError(
                f"{path}:{number}: expected two phrases, as source<TAB>target or A => B"
            )
        for phrase in row:
            size = len(Tokens(phrase, language_for(BASE)))
            if not size:
                raise InputError(f"{path}:{number}: {phrase!r} has no word in it")
            if size > LONGEST_PHRASE:
                raise InputError(f"{path}:{number}: a phrase has over {LONGEST_PHRASE} words")
        rules += [(source, target) for target in targets]
    return list(dict.fromkeys(rules))


def _is_heading(row: list[str]) -> bool:
    return tuple(cell.lower() for cell in row) in _HEADINGS


def _cells(line: str, where: str) -> list[str]:
    """The source of a rule, then its targets."""
    if "=>" in line:
        return _sclite(line, where)
    if "\t" in line:
        cells = list_cells(re.sub(r"\t\s*#\s.*", "", line))
    else:
        splits = (re.split(pattern, line) for pattern in _OTHER_SEPARATORS)
        cells = next((split for split in splits if len(split) == 2), []) or list_cells(line)
    cells = [" ".join(cell.split()) for cell in cells if cell.strip()]
    if len(cells) > 2:
        raise InputError(f"{where}: {len(cells)} columns; give one source and one target a line")
    return cells


def _sclite(line: str, where: str) -> list[str]:
    source, _, target = line.partition("=>")
    if "=>" in target:
        raise InputError(f"{where}: more than one => in a rule")
    if context := _CONTEXT.search(target):
        # `/ [ ] __ [ ]` asks for whole words, as every rule here does.
        if (context[1] + context[2]).strip("[] \t"):
            raise InputError(
                f"{where}: a rule with a context is not supported; write out the phrase"
            )
        target = target[: context.start()]
    source, target = (" ".join(side.strip().strip("[]").split()) for side in (source, target))
    choices = [target]
    if target.startswith("{") and target.endswith("}"):
        choices = [choice.strip() for choice in target[1:-1].split("/")]
    elif "{" in target:
        raise InputError(f"{where}: alternatives in braces must make up the whole target")
    if (
        source
        and not Tokens(source, language_for(BASE)).kinds.strip(FREE)
        and target.startswith(("%", "@")) == bool(target)
    ):
        return []  # It makes a filler free, which it is already.
    if not target or "@" in choices:
        raise InputError(f"{where}: a rule that deletes words is not supported; give it a target")
    return [source, *choices]


def format_glm(rules: Iterable[tuple[str, str]]) -> str:
    """Rules as lines that `read_glm` reads back."""
    rules = list(rules)
    if rules and _is_heading(list(rules[0])):
        rules.insert(0, ("source", "target"))  # Or that rule would be taken for the heading.
    return "".join("\t".join(map(_quoted, rule)) + "\n" for rule in rules)


def _quoted(phrase: str) -> str:
    phrase = " ".join(phrase.replace(";;", "; ").replace("=>", "= >").split())
    needs_quotes = '"' in phrase or phrase.startswith(("#", "*"))
    return '"{}"'.format(phrase.replace('"', '""')) if needs_quotes else phrase
