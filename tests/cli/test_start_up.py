"""What a command does not need, it does not import."""

import subprocess
import sys

import pytest

ANALYSIS = ("numpy", "medwer_engine.evaluation", "medwer_engine.findings", "medwer_engine.semantic")
SCREEN = ("rich", "textual")
NORMALISER = ("whisper_normalizer",)
TABLES = ("pyarrow", "openpyxl", "xlsxwriter")
RUN = "from medwer_tui.cli import main; assert main({}) == 0"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import medwer_engine", (*ANALYSIS, *SCREEN, *NORMALISER, "medwer_engine.readers")),
        (
            "import medwer_tui.cli.commands",
            (*ANALYSIS, *SCREEN, *NORMALISER, *TABLES),
        ),
        ("import medwer_tui.app.explorer", (*ANALYSIS, *NORMALISER)),
        (RUN.format(["score", "--demo"]), (*ANALYSIS, *SCREEN, *TABLES)),
        (RUN.format(["report", "--demo"]), ("textual", *TABLES)),
        (RUN.format(["inspect", "--demo"]), (*ANALYSIS, *SCREEN, *NORMALISER, *TABLES)),
    ],
    ids=["engine", "arguments", "first screen", "score", "report", "inspect"],
)
def test_imports_stay_lazy(code, unwanted):
    script = f"import sys; {code}; print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert set(result.stderr.decode().split()) & set(unwanted) == set()
