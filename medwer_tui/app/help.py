"""Help and the command palette, both made from the keys that work right now."""

from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from medwer_tui.app.widgets.dialogs import Page
from medwer_tui.view.highlighting import UNSURE
from medwer_tui.view.timeline import DROPPED, LOW_CONFIDENCE

FILTER_EXAMPLES = (
    ('chest "left arm"', "words or a phrase, on either side or in the id; ref: and hyp: narrow it"),
    ("wer>0.3  risk>=5", "figures: wer, med, sem, kw, cer, risk, errors, words, critical, major"),
    ("kind:drug,number", "findings of these kinds; also severity:critical and rule:number.value"),
    ("term:insulin", "a lexicon term occurs; also missed:, invented: and missed_type:drug"),
    ("is:flagged", "also reviewed, unreviewed, noted, stale, suspect, disputed, fixed, broken"),
    ("is:sample", "150 errors to judge in order, from which the report estimates harm"),
    ("is:new", "findings that the baseline does not have; also is:worse and is:better"),
    ("confidence<0.6", "findings on words that the recogniser was unsure of"),
    ("is:disagreed", "findings on which reviewers differ"),
    ("is:unchecked", "in a language without tables; also language:hi"),
    ("verdict:minor", "no_impact, minor, significant, reference_wrong or unsure; also note:TEXT"),
    ("speaker:patient", "any field of the input; = wants the whole value"),
    ("-kind:answer", "a minus excludes; 'or' gives alternatives"),
)
_MARKS = (
    ("■ ▲ ◇ ·", "a critical, a major, an unrated and a minor finding"),
    ("⟦term⟧", "a term that was missed or invented"),
    ("underlined", "an error; in italics, a near miss or the same word in another script"),
    ("italics", "a term that came through, or a forgiven difference; ← → says why"),
    ("n/c", "not checked: there are no tables for the language"),
    ("∅", "nothing on this side"),
    (f"word{UNSURE}", f"the recogniser's confidence was below {LOW_CONFIDENCE}"),
    (f"─■─{DROPPED * 3}─", "along the recording: findings, dropped passages, and the cursor"),
    ("⚑ ✎ ↺ ?", "flagged, noted, stale; most systems dispute the reference at a finding"),
    ("✓ ~ ! R ¿", "no impact, minor, significant, reference wrong, can't tell"),
    ("… ≠", "more to judge; reviewers disagree"),
)


class LiveKey(NamedTuple):
    """A binding, with all its keys' names and the widget that handles it."""

    name: str
    meaning: str
    binding: Binding
    node: DOMNode


def live_keys(screen: Screen[Any]) -> list[LiveKey]:
    """The keys that work on a screen now, one entry for each meaning."""
    keys: dict[str, LiveKey] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        if enabled and binding.priority and node is not screen.app:
            meaning, name = binding.tooltip, screen.app.get_key_display(binding)
            known = keys.get(meaning)
            keys[meaning] = (
                known._replace(name=f"{known.name} {name}")
                if known
                else LiveKey(name, meaning, binding, node)
            )
    return list(keys.values())


def help_page(screen: Screen[Any]) -> Page:
    """The page of a screen's keys, the filter's syntax and the marks."""
    here: list[tuple[str, str]] = []
    anywhere: list[tuple[str, str]] = []
    moving: list[tuple[str, str]] = []
    for key in live_keys(screen):
        group = anywhere if key.node is screen else moving if key.node is screen.focused else here
        group.append((key.name, key.meaning))
    anywhere += [("tab", "the next table or pane"), ("^p", "the command palette, with themes")]
    sections = [("In this tab", here), ("Anywhere", anywhere), ("Moving", moving)]
    return Page("Keys", [*sections, ("Filter", FILTER_EXAMPLES), ("Marks", _MARKS)])
