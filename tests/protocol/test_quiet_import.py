"""The pinned normaliser warns when it is first compiled. Nobody who uses it sees that."""

import os
import subprocess
import sys

SCRIPT = """
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    work = "from medwer_engine import Normalizer; Normalizer()('five mg')"
    pool.submit(exec, work).result()
exec(work)
"""


def test_a_first_import_prints_nothing_in_a_program_or_its_workers(tmp_path):
    uncompiled = {"PYTHONPYCACHEPREFIX": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    environment = {**os.environ, **uncompiled, "PYTHONWARNINGS": "always"}
    ended = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, env=environment)
    assert (ended.returncode, ended.stderr) == (0, b"")
