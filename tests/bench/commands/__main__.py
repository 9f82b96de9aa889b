"""Times whole calls of Sounder, beside their peers and their floor, and checks each answer.

Run it as `python3 tests/bench/commands`. Each module of this folder declares its cases with
`@case`. A case that lacks a Python package is skipped, and so is a peer that isn't installed.
"""

import argparse
import importlib
import json
import os
import pkgutil
import re
import sys
import tempfile
import traceback
from pathlib import Path

from harness import CASES, HEADING, Bench, Skipped


def parse_options():
    parser = argparse.ArgumentParser(prog="commands", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("names", nargs="*", help="regular expressions; a case runs if MODULE.CASE holds one")
    add("--list", action="store_true", help="only name the cases")
    add("--program", type=Path, default="build/sounder")
    add("--backend", choices=["auto", "cpu", "cuda"], help="for calls that don't name one")
    add("--size", type=float, default=1, help="a factor on the number of cells")
    add("--runs", type=int, default=3, help="each time is the median of this many")
    add("--folder", type=Path, help="keep the files here, and use those that are there")
    add("--no-peers", action="store_true")
    add("--peer-python", default=sys.executable, help="the interpreter that has xarray and flox")
    add("--json", type=Path, help="also write the rows to this file")
    options = parser.parse_args()
    options.program = options.program.resolve()
    options.json = options.json and options.json.resolve()
    if os.sep in options.peer_python:
        options.peer_python = os.path.abspath(options.peer_python)
    return options


def import_cases():
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        try:
            if module.name != "__main__":
                importlib.import_module(module.name)
        except ImportError as error:
            print(f"{module.name}: skipped: {error}")


def run_cases(names, options):
    """The rows of all cases, and the names of those that failed."""
    rows, failed = [], []
    print(HEADING)
    for name in names:
        bench = Bench(name, options)
        try:
            CASES[name](bench)
        except (ImportError, Skipped) as error:
            print(f"{name}: skipped: {error}", flush=True)
        except Exception:
            traceback.print_exc()
            failed.append(name)
            continue
        rows += bench.rows
    return rows, failed


def main():
    options = parse_options()
    sys.path.append(str(Path(__file__).resolve().parents[2] / "calls"))
    import_cases()
    names = [name for name in CASES if re.search("|".join(options.names), name)]
    if options.list or not names:
        print("\n".join(names) or "No case of whole commands has such a name.")
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)) / f"size-{options.size:g}"
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        rows, failed = run_cases(names, options)
    if options.json:
        options.json.write_text(json.dumps(rows, indent=1))
    if failed:
        sys.exit("Failed: " + ", ".join(failed))


main()
