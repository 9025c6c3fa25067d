"""Speakers' labels: which name a role, and which are headings, whose removal would hide speech."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from medwer_engine.support.resources import DATA, PROTOCOL_TERMS, word_list

Role = Literal["clinician", "patient", "nurse", "relative", "interpreter"]

# The first that fits is taken: a `patient_guest` is a relative, a `nurse practitioner` a nurse.
_WORDS: dict[Role, str] = {
    "relative": "relative guest family carer caregiver companion visitor guardian parent mother "
    "father mum mom dad wife husband spouse partner daughter son",
    "interpreter": "interpreter translator",
    "nurse": "nurse rn midwife",
    "clinician": "clinician doctor dr doc physician gp provider practitioner consultant surgeon "
    "therapist psychiatrist dentist pharmacist डॉक्टर",
    "patient": "patient pt मरीज मरीज़ रोगी",
}
_ROLES = [(role, frozenset(words.split())) for role, words in _WORDS.items()]
_INITIALS: dict[str, Role] = {
    "d": "clinician",
    "c": "clinician",
    "p": "patient",
    "n": "nurse",
    "r": "relative",
    "g": "relative",
    "i": "interpreter",
}
_PART = re.compile(r"[^\s\d_.:()\[\]/-]+")


def role_of(label: str, labels: Iterable[str] = ()) -> Role | None:
    """The role that a label names. `labels` are all those of its side: `A B C D` name none."""
    parts = _parts(label)
    if not _is_initial(parts):
        return _named(parts)
    others = [_parts(other) for other in {label, *labels}]
    initials = {other[0] for other in others if _is_initial(other)}
    if not initials <= _INITIALS.keys() or initials >= {"c", "d"}:
        return None
    roles = {*map(_INITIALS.get, initials), *map(_named, others)}
    # P1 and P2 on their own are participants.
    is_plain = len(others) == 1 and label.strip().casefold() in ("d", "p")
    return _INITIALS[parts[0]] if is_plain or roles >= {"clinician", "patient"} else None


def _parts(label: str) -> list[str]:
    return _PART.findall(label.casefold())


def _is_initial(parts: list[str]) -> bool:
    return len(parts) == 1 and len(parts[0]) == 1


def _named(parts: list[str]) -> Role | None:
    if parts[:1] == ["dr"]:  # Whatever the surname.
        return "clinician"
    return next((role for role, words in _ROLES if not words.isdisjoint(parts)), None)


VOICE = r"(?i:(?:speaker )?speaker|spkr?)(?:[ _-]?\d{1,3}|[ _-][A-Z]|[ _](?i:unknown))\b"
ROLE = (
    r"(?i:doctor|physician|clinician|patient(?:[ _](?:guest|family))?|nurse|interpreter|caregiver"
    r"|guest[ _](?:family|clinician)|डॉक्टर|मरीज़?)(?:[ _-]?\d{1,2})?"
)
_NAME_WORD = r"[^\W\d_a-z][^\s:：\[\]()<>*?!,.]{0,24}"
NAME = (
    rf"(?:(?:(?:Dr|Mr|Mrs|Ms|Prof)\. ?)?{_NAME_WORD}"
    rf"(?:,? (?:(?:van|von|de|der|da|al|bin) )*(?:{_NAME_WORD}|[A-Z]\.|\d{{1,2}})){{0,3}}"
    r"(?: \([^()\n]{1,24}\))?|dr|pt|[dp])"
)

# Model-written. A name with one of these words is a heading.
_HEADINGS = frozenset(
    """
    abdomen addendum address advice age allergies allergy answer assessment background bp
    cardiac cardiovascular cc chest comment comparison complaint complication conclusion
    condition course cvs date description diagnoses diagnosis diet differential discharge
    discussion disposition dob dosage dose drug duration dx ecg ekg ent exam examination
    extremities eye fh finding follow-up followup frequency general gi goal gu heart heent history
    hpi hr hx imaging imp impression indication instruction investigation kidney lab left
    liver lung management medication medicine meds mrn msk name neck neuro neurological note
    objective observation obs outcome pain plan pmh prescription problem procedure prognosis
    psych pulse question reaction reason recommendation referral resp respiratory result review
    right ros route rr rx sex sh sig skin specimen status step subjective summary symptom
    technique temp temperature test treatment vital warning weight
    एलर्जी निदान दवा सलाह जांच इलाज
    """.split()  # noqa: SIM905
)
# Model-written. Words for people that are no role, and given names that read as ordinary words.
_PEOPLE = frozenset(
    """
    agent assistant attending caller client customer examiner host interviewee interviewer man me
    moderator operator paramedic participant person receptionist registrar researcher resident
    respondent speaker student them unknown user voice woman
    adam amber amy andrew ben bill billy bob bobby carl carlos carol chuck cliff daisy dan daniel
    david dawn dean don earl faith frank gene george glen grace grant guy hank harry hazel heather
    holly hope ivy jack jacob jade james jasmine jay jean jimmy john joseph josh joy julie ken kit
    lee lily mark martin matt matthew maya mike nathan nick owen pat paul pearl penny peter phil
    poppy ram ray richard rick rob robert robin rod roger rose ruby sally sam sandy stephen steven
    sue ted tim tom tyler victor violet wade will william
    """.split()  # noqa: SIM905
)
_LETTERED_VOICE = re.compile(r"[A-FIPQ]|[PS] ?\d{1,2}")
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
_TITLES = ("dr", "mr", "mrs", "ms", "prof")
_TABLES = (
    *("abbreviations", "comparators", "cues", "forms", "numbers", "periods", "schedules"),
    *("shorthand", "terms", "units", "words"),
)
_TABLE_WORD = re.compile(r"[^\s,;:=/()@?#~]+")
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_FEWEST_TURNS = 3
_SOAP = frozenset("SOAP")
_LABEL_WORD = re.compile(r"[^\s.,()/&]+")
_TALK = re.compile(r"\w ?[?？]|\bI(?: [a-z]|['’])|\b(?i:you|your|my|we|yes|yeah|hello|hi|thanks)\b")
_EXCHANGE = re.compile(r"\w ?[?？](?!\w)|\b(?i:my|hello|hi|thanks|yeah|okay)\b")
_CLAUSE_END = re.compile(r"[:?!。、？]|\w{5}\.\s|[^\WA-Z]\.$|,$")
_PARTICLES = ("van", "von", "de", "der", "da", "al", "bin")
_LONGEST_NAME = 8
"""Words."""
_LEAST_TALK = 0.2
_MOST_INITIALS = 30

Lines = Sequence[tuple[str, str]]
"""Names that open lines, each with what follows it."""


def names_a_speaker(label: str) -> bool:
    """Whether a label can be a speaker's: a voice, a role, or a titled or personal name.

    An ordinary word, a term or an abbreviation (`Stop`, `Warfarin`, `AM`, `L`) is speech.
    """
    words = _LABEL_WORD.findall(label.casefold())
    if not words or is_heading(label):
        return False
    if _LETTERED_VOICE.fullmatch(label) or is_initial(label) or _is_titled(label):
        return True
    if words[0] in _PEOPLE or any(role_of(word) for word in words if len(word) > 1):
        return True
    return len(label) > 1 and not _is_a_word(words[0]) and label.casefold() not in _listed_words()


def is_written_as_a_name(label: str) -> bool:
    """Whether a label is written as display names are: `Ward 4 - Ann (she/her)`, `ann okafor`."""
    name = re.sub(r"\([^()]*\)|['’]s\b.*", "", label).strip()
    words = [word for word in _LABEL_WORD.findall(name) if word[0].isalpha()]
    if not 0 < len(words) <= _LONGEST_NAME or _CLAUSE_END.search(name):
        return False
    plain = [word for word in words if word.islower() and word not in _PARTICLES]
    if len(plain) == len(words) < _LONGEST_NAME // 2 and words[0] in _PEOPLE:
        return True
    return not any(word in word_list("everyday", "en") and not role_of(word) for word in plain)


def is_of_care(label: str) -> bool:
    """Whether a label is an order, a side, a time, a drug or a heading, wherever it stands."""
    label = re.split(r" [-–|(]", label)[0]  # What follows a name says where its speaker is.
    first = label.partition(" ")[0]
    if not label or _is_titled(label) or first.casefold() in _PEOPLE or is_initial(label):
        return False
    if len(label) == 1:
        return label in "LR"
    is_term = _is_word_of_care(label) or label.casefold() in _listed_words()
    is_doubtful = is_term and not names_a_speaker(label)
    return is_doubtful or is_heading(label) or (_is_word_of_care(first) and not role_of(first))


def is_talk(text: str) -> bool:
    """Whether a text asks, answers or addresses someone."""
    return _TALK.search(text) is not None


def is_conversation(turns: Sequence[str]) -> bool:
    """Advice under headings says "you" too, but nobody in it asks, greets or agrees."""
    talk = sum(map(is_talk, turns))
    return talk >= _LEAST_TALK * len(turns) and any(map(_EXCHANGE.search, turns))


def is_heading(name: str) -> bool:
    """Whether a name is a clinical note's heading, such as `Plan`."""
    words = _LABEL_WORD.findall(name.casefold())
    if words[:1] and words[0] in _TITLES and len(words) > 1:
        return False
    return any(word in _HEADINGS or word.removesuffix("s") in _HEADINGS for word in words)


def is_initial(name: str) -> bool:
    """Whether a name is the short form of doctor or patient."""
    return name.casefold() in ("d", "p", "dr", "pt")


def is_a_form(lines: Lines) -> bool:
    """Whether `Patient:` is one of a note's headings, and nobody's turn."""
    others = [(name.casefold(), rest) for name, rest in lines if not is_heading(name)]
    names = [name for name, _ in others]
    return (
        len(others) < len(lines)
        and "patient" in names
        and len(set(names)) == len(names)
        and not any(_TALK.search(rest) for _, rest in others)
    )


def speakers_among(lines: Lines, sure: set[str], cues: int = 0) -> set[str]:
    """The names that take turns. `cues` is the number of captions, if the lines are such."""
    names = dict.fromkeys(name for name, _ in lines if name in sure or not is_heading(name))
    initials = [name for name in names if len(name) < 4][:_MOST_INITIALS]
    roles = {name: role_of(name, [*initials, *sorted(sure)[:_MOST_INITIALS]]) for name in names}
    possible = {name for name in names if name in sure or roles[name] or names_a_speaker(name)}
    possible |= _conversing([line for line in lines if line[0] in names], possible)
    people = [(name, rest) for name, rest in lines if name in possible]
    counts = Counter(name for name, _ in people)
    letters = {name for name in names if len(name) == 1}
    if (len(letters) > 1 and letters <= _SOAP) or 2 * len(people) <= len(lines):
        return set()
    known = {name for name in counts if name in sure or _is_titled(name)}
    if all(roles[name] == "relative" for name in counts):  # A family history.
        return set()
    if {"clinician", "patient"} <= set(roles.values()):
        # "Mother:" may open a family history.
        known |= {name for name, role in roles.items() if role and role != "relative"}
    talkers = Counter(name for name, rest in people if _TALK.search(rest))
    recurring = {name for name, count in counts.items() if count > 1}
    converse = is_conversation([rest for _, rest in people])
    if known:  # Beside "Doctor:", another name must show that it speaks.
        others = {name for name in talkers if name in recurring or roles[name]} if converse else ()
        return known.union(others) if len(known) > 1 or converse else set()
    if 2 * len(people) > cues > 1 and (converse or recurring):
        return {name for name in counts if name in recurring or talkers[name] or converse}
    if converse and recurring and (len(counts) > 1 or cues):
        return recurring | talkers.keys()
    return set()


def _conversing(lines: Lines, speakers: set[str]) -> set[str]:
    """The labels that are words too (`Physio`, `Max`, `MS`), but keep taking turns in talk."""
    doubtful = [(name, rest) for name, rest in lines if name not in speakers]
    turns = Counter(name for name, rest in doubtful if _TALK.search(rest))
    names = {name for name, count in turns.items() if count >= _FEWEST_TURNS - bool(speakers)}
    of_care = {name for name, _ in doubtful if names and _is_word_of_care(name)}
    if speakers:  # A room or a device: `North Site - Room B`.
        counts = Counter(name for name, _ in doubtful)
        rooms = {name for name in turns if counts[name] > 1 and name.count(" ") > 1}
        rooms = {name for name in rooms if not is_of_care(name)}
        names, of_care = names | rooms, of_care - rooms
    if of_care == {"R"}:  # Without an `L`, it is the respondent.
        return names
    return names - of_care


def _is_word_of_care(label: str) -> bool:
    """An order, a side, a time, a schedule or a drug, which no one is called."""
    return not _words_of_care().isdisjoint(
        [label.casefold(), *_LABEL_WORD.findall(label.casefold())]
    )


@cache
def terms_and_orders() -> frozenset[str]:
    """The protocol's terms, and the words for orders and sides, in lower case."""
    terms = (term for term in PROTOCOL_TERMS.read_text("utf-8").splitlines() if len(term) > 3)
    return frozenset(map(str.casefold, [*terms, *_cues("order|side")]))


def _cues(roles: str) -> list[str]:
    tables = "\n".join(path.read_text("utf-8") for path in DATA.glob("languages/*/cues.txt"))
    lines = re.findall(rf"^(?:{roles})\b[^=]*=(.*)", tables, re.MULTILINE)
    return _TABLE_WORD.findall(" ".join(lines))


@cache
def _words_of_care() -> frozenset[str]:
    words = [*terms_and_orders(), *_cues("giving|time of day|half of the day|schedule|weekday")]
    for path in DATA.glob("languages/*/schedules.txt"):
        words += _TABLE_WORD.findall(_COMMENT.sub("", path.read_text(encoding="utf-8")))
    return frozenset(map(str.casefold, words))


def _is_a_word(word: str) -> bool:
    """The dictionary has names too, but without the inflections of an ordinary word."""
    stem = word.partition("-")[0].rstrip("0123456789") or word
    if len(stem) == 1 or not _listed_words().isdisjoint((word, stem)):
        return True
    forms = [stem + ending for ending in _ENDINGS] + [stem.removesuffix("y") + "ies"]
    forms += [stem.removesuffix(ending) for ending in _ENDINGS if stem.endswith(ending)]
    dictionary = word_list("everyday", "en")
    return stem in dictionary and not dictionary.isdisjoint(forms)


@cache
def _listed_words() -> frozenset[str]:
    """The terms, and every word that a language's tables give a meaning."""
    entries = (DATA / "lexicon/entries.tsv").read_text(encoding="utf-8").splitlines()
    words = [entry.split("\t", 2)[1] for entry in entries]
    words += PROTOCOL_TERMS.read_text(encoding="utf-8").splitlines()
    for table in _TABLES:
        for path in DATA.glob(f"languages/*/{table}.txt"):
            words += _TABLE_WORD.findall(_COMMENT.sub("", path.read_text(encoding="utf-8")))
    return frozenset(map(str.casefold, words))


def _is_titled(name: str) -> bool:
    words = _LABEL_WORD.findall(name.casefold())
    return len(words) > 1 and words[0] in _TITLES and name[1].islower()
