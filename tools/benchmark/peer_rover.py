"""Votes systems' transcripts with NIST's rover, a recording at a time. Prints them as JSON."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def voted(texts: list[str], scratch: Path) -> str:
    command = ["sctk", "rover", "-o", str(scratch / "out.ctm"), "-m", "meth1"]
    for number, text in enumerate(texts):
        words = re.findall(r"[\w']+(?:[.,]\d+)?", text.lower())
        # rover needs times, so the words are spread evenly. None is far enough apart to split at.
        step = 100 / max(1, len(words))
        lines = (f"r A {n * step:.4f} {step:.4f} {word} 1\n" for n, word in enumerate(words))
        (path := scratch / f"{number}.ctm").write_text("".join(lines))
        command += ["-h", str(path), "ctm"]
    subprocess.run(command, check=True, capture_output=True)
    return " ".join(line.split()[4] for line in (scratch / "out.ctm").read_text().splitlines())


systems = [
    [json.loads(line)["text"] for line in Path(path).read_text().splitlines()]
    for path in sys.argv[1:]
]
with tempfile.TemporaryDirectory() as folder:
    print(json.dumps([voted(list(texts), Path(folder)) for texts in zip(*systems, strict=True)]))
