"""cpWER by meeteval. Prints the errors, and the seconds that they took."""

import json
import sys
import time
from pathlib import Path

from meeteval.wer.wer.cp import cp_word_error_rate

recordings = [
    [{name: " ".join(words) for name, words in side.items()} for side in sides]
    for sides in json.loads(Path(sys.argv[1]).read_text())
]
cp_word_error_rate({"a": "loads"}, {"a": "scipy"})
start = time.perf_counter()
errors = sum(cp_word_error_rate(*sides).errors for sides in recordings)
print(json.dumps([errors, time.perf_counter() - start]))
