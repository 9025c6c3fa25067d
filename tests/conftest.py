import json
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Speaker, reference, then three systems. None is a perfect copy. Model-written.
CLINIC = [
    (
        "patient",
        "I take metformin 500 mg daily.",
        "I take melatonin five hundred mg daily.",
        None,
        None,
    ),
    ("doctor", "Any allergies?", None, "Any allergy?", None),
    ("patient", "No.", "Yeah.", None, None),
    (
        "doctor",
        "Use three puffs at night.",
        "Use two puffs at night.",
        "Use two puffs at night.",
        None,
    ),
    ("patient", "The pain is in my left knee.", None, "The pain is in my right knee.", None),
    ("doctor", "OK, see you at the surgery.", "Okay, see you at the clinic.", None, None),
    ("patient", "Um.", "Warfarin.", None, None),
    ("doctor", "Ring the surgery tomorrow.", "Ring the clinic tomorrow.", None, None),
]
# Ward, reference, then two systems. Model-written.
MALAYALAM = [
    (ward, *texts)
    for ward in ("north", "south")
    for texts in (
        ("എനിക്ക് നെഞ്ച് വേദന ഇല്ല", "എനിക്ക് നെഞ്ച് വേദന ഉണ്ട്", "എനിക്ക് നെഞ്ച് വേദന ഇല്ല"),
        ("ഇടത് കാൽ വേദനിക്കുന്നു", "വലത് കാൽ വേദനിക്കുന്നു", "വലത് കാൽ വേദനിക്കുന്നു"),
        ("രണ്ട് ഗുളിക കഴിക്കുക", "രണ്ട് ഗുളിക കഴിക്കുക", "പത്ത് ഗുളിക"),
    )
]


@pytest.fixture(scope="session")
def shared():
    """Public corpora and cases that are kept beside the checkout, not in it."""
    if not SHARED.is_dir():
        pytest.skip("needs the evaluation data in ../shared")
    return SHARED


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite tests/golden")


@pytest.fixture
def golden(request):
    def compare(name, text):
        path = Path(__file__).parent / "golden" / name
        if request.config.getoption("--update-golden"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.fixture(autouse=True)
def private_surroundings(tmp_path_factory, monkeypatch):
    """No test sees the developer's own reviews or colour settings."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(home))
    for name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(path)

    return write


@pytest.fixture
def clinic(write_jsonl):
    """The paths of a small corpus: references, then the systems alpha, beta and gamma."""
    refs = [
        {"id": f"u{n}", "text": texts[0], "speaker": speaker, "consultation": f"c{(n + 1) // 2}"}
        for n, (speaker, *texts) in enumerate(CLINIC, 1)
    ]
    paths = [write_jsonl("refs.jsonl", refs)]
    for column, name in enumerate(("alpha", "beta", "gamma"), 2):
        rows = [{"id": f"u{n}", "text": row[column] or row[1]} for n, row in enumerate(CLINIC, 1)]
        paths.append(write_jsonl(f"{name}.jsonl", rows))
    return paths


def _pairs(write_jsonl, folder, rows):
    def fields(ward):
        return {"ward": ward} | ({"language": "en"} if ward == "west" else {})

    return [
        write_jsonl(
            f"{folder}/{name}.jsonl",
            [
                {"id": f"u{n}", "text": texts[side]} | ({} if side else fields(ward))
                for n, (ward, *texts) in enumerate(rows, 1)
            ],
        )
        for side, name in enumerate(("refs", "alpha", "beta"))
    ]


@pytest.fixture
def malayalam(write_jsonl):
    """References and two systems, in a language without tables."""
    return _pairs(write_jsonl, "malayalam", MALAYALAM)


@pytest.fixture
def mixed(write_jsonl):
    """The same six rows, then six declared as English that have no error."""
    english = [("west", *["Take metformin 500 mg in the morning."] * 3)] * 6
    return _pairs(write_jsonl, "mixed", MALAYALAM + english)
