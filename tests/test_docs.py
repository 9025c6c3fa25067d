"""The manual's examples run, on the English demo's files."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from medwer_engine import analyze
from medwer_engine.support.resources import DATA

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}


@pytest.fixture(autouse=True)
def beside_the_demo(tmp_path, monkeypatch):
    shutil.copytree(DATA / "demo/english", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if ">>>" in text])
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(TEXTS[page], {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```console" in text])
def test_a_pages_commands_in_order(page):
    for block in re.findall(r"```console\n(.*?)```", TEXTS[page], re.DOTALL):
        for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            result = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8")
            assert (result.returncode, result.stdout) == (0, output), command


def leads_somewhere(path, anchor):
    if not anchor or not path.exists():
        return path.exists()
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


@pytest.mark.parametrize("page", PAGES, ids=list(TEXTS))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page.name]):
        assert leads_somewhere(page.parent / target if target else page, anchor), (target, anchor)


def test_pages_that_the_code_names_exist():
    sources = [
        *(path for name in ("medwer_engine", "medwer_tui") for path in (ROOT / name).rglob("*.py")),
        *(ROOT / "tools").rglob("*.py"),
        *(ROOT / "data").rglob("*.md"),
    ]
    for source in sources:
        text = source.read_text(encoding="utf-8")
        for target, anchor in re.findall(r"\b(docs/[\w/-]+\.md)#?([\w-]*)", text):
            assert leads_somewhere(ROOT / target, anchor), (source, target, anchor)


def test_the_readme_leads_to_every_page():
    linked = {ROOT / target for target in re.findall(r"\]\(([^)#]+)", TEXTS["README.md"])}
    assert set(PAGES) - linked == {ROOT / "README.md"}


@pytest.mark.parametrize("command", ["", "score", "report", "export", "import"])
def test_every_option_is_in_the_manual(command):
    usage = subprocess.check_output(["medwer-tui", *command.split(), "--help"], encoding="utf-8")
    manual = "".join(text for name, text in TEXTS.items() if name != "CHANGELOG.md")
    offered, described = (set(re.findall(r"--[a-z-]+", text)) for text in (usage, manual))
    assert offered - described <= {"--help", "--version", "--output"}


@pytest.mark.parametrize("page", ["metrics.md", "languages.md"])
def test_what_is_said_to_match(page):
    examples = re.findall(r"`([^`]+)` ([=≠]) `([^`]+)`", TEXTS[page])
    assert examples
    for ref, sign, hyp in examples:
        assert (analyze(ref, hyp).semantic.errors == 0) == (sign == "="), (ref, hyp)


def test_the_worked_examples_of_the_metrics():
    rows = re.findall(r"^\| `(.*)` → `(.*)` \| (.*?) ?\|$", TEXTS["metrics.md"], re.MULTILINE)
    assert len(rows) == 4
    for ref, hyp, expected in rows:
        pair = analyze(ref, hyp)
        counts = (*pair.protocol.counts[:4], pair.semantic.errors, pair.semantic.ref_words)
        rates = [
            f"{part}/{whole}" if whole else "–"
            for part, whole in zip(counts[::2], counts[1::2], strict=True)
        ]
        found = "".join(f"{one.severity} `{one.kind}`" for one in pair.findings)
        assert " | ".join([*rates, found]).strip() == expected
