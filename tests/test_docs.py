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
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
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


@pytest.mark.parametrize("page", PAGES, ids=list(TEXTS))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", TEXTS[page.name]):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[path.name], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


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
