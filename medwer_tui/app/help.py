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
    ("is:flagged", "also reviewed, unreviewed, noted, stale, disputed, fixed, broken"),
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
    ("■ critical", "gives another drug, dose, side or fact, or hides a passage"),
    ("▲ major", "clinical content is lost or garbled"),
    ("◇ unrated", "a word differs, and no rule can say whether it matters"),
    ("· minor", "a plural, a misspelling, or a brand for its generic"),
    ("⟦term⟧", "a clinical term that was missed or invented"),
    ("underlined", "an error; in italics, a near miss or another script"),
    ("∅", "nothing on this side"),
    ("? disputed", "the reference may be what is wrong"),
    ("n/c", "not checked: there are no tables for the language"),
)
_FIRST_KEYS = (
    ("↑ ↓", "choose a row; the digits open the tabs"),
    ("n", "go to the row's next error"),
    ("v", "give your verdict: does the error matter?"),
    ("x", "explain what is in view, and name the rules"),
    ("e", "export the report, or the rows"),
)
_FIRST_KEYS_OF_PLACES = (
    ("space", "play the place"),
    ("a b c…", "pick the reading that was said"),
    ("r", "type the words, if no reading is right"),
    ("z", "say that you can't tell"),
    ("u", "undo the last answer"),
)
_OTHER_MARKS = (
    ("italics", "a term that came through, or a forgiven difference; ← → says why"),
    (f"word{UNSURE}", f"the recogniser's confidence was below {LOW_CONFIDENCE}"),
    (f"─■─{DROPPED * 3}─", "along the recording: findings, dropped passages, and the cursor"),
    ("⚑ ✎ ↺", "flagged; noted; stale, as the text changed after it was judged"),
    ("✓ ~ ! R ¿", "verdicts: no impact, minor, significant, reference wrong, can't tell"),
    ("… ≠", "more to judge; reviewers disagree"),
)
_WORDS = (
    ("finding", "an error that may change the clinical meaning; serious if critical or major"),
    ("risk", "a row's points for triage: higher is worse; a critical finding adds 10"),
    ("confirmed", "judged minor or significant"),
    ("cleared", "judged to have no impact, or the reference to be wrong"),
    ("baseline", "the system that the one in view is compared with"),
    ("draft", "references voted from the systems; errors that all share are not seen"),
    ("place", "where a draft's systems differ seriously; you settle it by listening"),
    ("semWER", "WER that forgives form, such as 5 mg for five milligrams"),
    ("medical-WER", "WER over a fixed list of medical terms"),
    ("kwWER", "the error rate over clinical keywords"),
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


def help_page(screen: Screen[Any], is_settling: bool) -> Page:
    """The marks and five keys on the first screen, then our words, every key and the filter."""
    here: list[tuple[str, str]] = []
    anywhere: list[tuple[str, str]] = []
    moving: list[tuple[str, str]] = []
    for key in live_keys(screen):
        group = anywhere if key.node is screen else moving if key.node is screen.focused else here
        group.append((key.name, key.meaning))
    anywhere += [("tab", "the next table or pane"), ("^p", "the command palette, with themes")]
    sections = {
        "Marks": _MARKS,
        "Keys to start with": _FIRST_KEYS_OF_PLACES if is_settling else _FIRST_KEYS,
        "Words": _WORDS,
        "Other marks": _OTHER_MARKS,
        "Keys in this tab": here,
        "Anywhere": anywhere,
        "Moving": moving,
        "Filter": FILTER_EXAMPLES,
    }
    return Page("Help", list(sections.items()))
