"""Every name that the manual shows exists. The names are read from its pages."""

import builtins
import doctest
import inspect
import json
import pkgutil
import re
import shutil
from contextlib import suppress
from functools import reduce
from pathlib import Path

import pytest

import medwer_engine
from medwer_engine import InputError, Review, evaluate, read_corpus, select
from medwer_engine.query.gate import parse_gate
from medwer_engine.query.keys import STATES
from medwer_engine.support.resources import DATA
from medwer_tui.cli import main
from medwer_tui.cli.arguments import parse_arguments
from medwer_tui.cli.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
MANUAL = "\n".join(TEXTS.values())
DEMO = ["refs.jsonl", "whisper-small.jsonl", "whisper-tiny.jsonl"]
OPTION = r"(?<![\w#-])--[a-z][a-z-]*"


@pytest.fixture(autouse=True)
def beside_the_demo(tmp_path, monkeypatch):
    shutil.copytree(DATA / "demo/english", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def spans(text):
    return re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


def table(page, after):
    """The code spans of each row's two cells, in the first table that starts at or after a text."""
    rest = TEXTS[page][TEXTS[page].index(after) :]
    body = re.search(r"^\|-.*\n((?:\|.*\n)+)", rest, re.MULTILINE)[1]
    return [tuple(map(spans, line.split(" | ", 1))) for line in body.splitlines()]


def source_of(*patterns):
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def test_dotted_python_names_import():
    names = re.findall(r"\bmedwer_(?:engine|tui)(?:\.\w+)+", MANUAL)
    assert names
    for name in names:
        pkgutil.resolve_name(name)


def test_the_python_pages_prose_names_real_attributes_and_parameters():
    page = TEXTS["python-api.md"]
    examples = doctest.DocTestParser().get_doctest(page, {}, "page", "page", 0)
    doctest.DocTestRunner().run(examples, clear_globs=False)
    known = vars(builtins) | examples.globs | {"medwer_engine": medwer_engine}
    known |= {name: getattr(medwer_engine, name) for name in dir(medwer_engine)}
    known["figures"] = known["summary"].systems[0].figures
    calls = r"(?<![\w.)])(\w+(?:\.\w+)+|\w+(?=\())(?:\(([^()]*))?"
    for span in spans(page):
        for name, arguments in re.findall(calls, span.replace("(...)", "")):
            head, *rest = name.split(".")
            if head != "pandas":
                found = reduce(getattr, rest, known[head])
                for keyword in re.findall(r"(\w+)=", arguments):
                    assert keyword in inspect.signature(found).parameters, span
        if re.fullmatch(r"[A-Z][a-z]\w+|flat_\w+|analyze\w*", span):
            assert span in known


def test_identifiers_are_in_the_source():
    words = set(re.findall(r"\w+", source_of("medwer_*/**/*.py", "tests/readers/test_vendors.py")))
    shown = spans(TEXTS["architecture.md"] + TEXTS["python-api.md"])
    words |= {path.stem for path in DATA.glob("languages/*/*")}
    words |= set(source_of("data/languages/hi/script_native.tsv").split())
    names = {name for span in shown for name in re.findall(r"^(\w+)(?:\(.*\))?$", span)}
    assert names - words - set(dir(builtins)) == set()


def test_commands_and_their_options(capsys):
    offered = {}
    for command in COMMANDS:
        with suppress(SystemExit):
            parse_arguments(["--help"] if command == "explore" else [command, "--help"])
        offered[command] = set(re.findall(OPTION, capsys.readouterr().out))
    lines = re.findall(r"(?:`|^    |\$ |\| |bin/)medwer-tui ([^`|\n]+)", MANUAL, re.MULTILINE)
    lines += [span for span in spans(MANUAL) if re.match(r"[a-z]+ --", span)]
    assert lines
    for line in lines:
        first = line.split()[0]
        command = first if re.fullmatch("[a-z]+", first) else "explore"
        if command != "pytest":
            assert set(re.findall(OPTION, line)) <= offered[command], line
    of_tools = set(re.findall(OPTION, source_of("tools/**/*.py", "tests/conftest.py")))
    for page, text in TEXTS.items():
        others = of_tools if page in ("measurements.md", "architecture.md") else set()
        assert set(re.findall(OPTION, text)) <= others.union(*offered.values()), page


def test_states():
    listed = {name for names, _ in table("commands.md", "| `is:` |") for name in names}
    assert listed == set(STATES)
    assert set(re.findall(r"\bis:(\w+)", MANUAL)) <= listed


def test_filters_and_gates(write_jsonl):
    row = {"ref": "a", "hyp": "b", "speaker": "patient", "age": 70, "kind": "x", "confidence": 1}
    scored = evaluate(read_corpus([write_jsonl("fields.jsonl", [row])]))
    condition = r"-?[a-z_.]+(?:[:=]|[<>]=?)"
    queries = []
    for examples, meaning in table("commands.md", "| Condition |"):
        queries += examples
        if ">" in examples[0]:
            queries += [f"{name}>0" for name in meaning if name.isidentifier()]
    for query in queries:
        select(scored, query)
    prose = spans(MANUAL.replace(TEXTS["python-api.md"], ""))
    shown = (re.sub(r"^/|^.*--(where|fail-if) |:[A-Z]+$", "", span) for span in prose)
    for query in shown:
        if re.match(rf"{condition}\w", query):
            try:
                parse_gate(query)
            except InputError:
                select(scored, query)


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_the_json_reports_keys():
    scored = evaluate(read_corpus(DEMO))
    row = int(select(scored, "severity:critical").mask.argmax())
    for reviewer in ("ann", "bob"):
        review = Review(scored.corpus, reviewer=reviewer)
        review.judge(0, row, "minor", finding=0)
        review.close()
    assert main(["report", *DEMO, "--jobs", "1", "-o", "report.json"]) == 0
    report = json.loads(Path("report.json").read_text(encoding="utf-8"))
    for heading, record in {
        "## The JSON report": report,
        "### Figures": report["systems"][0],
    }.items():
        for keys, inner in table("outputs.md", heading):
            values = [record[key] for key in keys if key.islower()]
            named = {part for name in inner for part in name.split(".")}
            assert named <= keys_in(values), keys


@pytest.mark.parametrize(
    ("heading", "option"),
    [("## An exported row", "--all"), ("## An exported finding", "--findings")],
)
def test_the_keys_of_exports(capsys, clinic, heading, option):
    assert main(["export", *clinic, "--jobs", "1", option]) == 0
    record = json.loads(capsys.readouterr().out.splitlines()[0])
    assert {key for keys, _ in table("outputs.md", heading) for key in keys} <= set(record)
