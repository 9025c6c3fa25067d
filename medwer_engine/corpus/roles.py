"""Which speaker labels are roles, and which merely tell voices apart."""

import re
from collections.abc import Iterable
from typing import Literal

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
