"""Prints the speed table, with each peer run beside the product.

    python tools/benchmark ../shared [PART ...]

The folder holds `tools/make_load.py` and `corpora/primock57`. Needs a POSIX system.
"""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

from commands import Commands
from explorer import Explorer
from loads import Loads

import medwer_engine
import medwer_tui

PARTS = (*Commands.PARTS, *Explorer.PARTS)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=" ".join(PARTS))
    parser.add_argument("--meeteval", metavar="PYTHON", help="one that has it, for the cpWER row")
    parser.add_argument("--earlier", type=Path, metavar="FOLDER", help="the last release's source")
    options = parser.parse_args()
    # pip compiled the peers, but leaves an editable install as source.
    for package in (medwer_engine, medwer_tui):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    if options.earlier:
        compileall.compile_dir(options.earlier, quiet=1)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | medwer-tui | Beside it | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        loads = Loads(options.shared.resolve(), Path(scratch))
        commands, explorer = Commands(loads, options.meeteval, options.earlier), Explorer(loads)
        for part in options.parts:
            for line in getattr(commands if part in Commands.PARTS else explorer, part)():
                print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
