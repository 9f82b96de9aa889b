"""What a case is given: files that are made once, and timers that each print a row."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

CASES = {}
CORES = len(os.sched_getaffinity(0))
HEADING = f"{'Case':30}{f'On {CORES} cores':30}{'Time':>10}{'CPU':>10}{'Peak':>10}{'Ratio':>8}"

# A child's peak memory starts from its parent's, so a small process stands between.
STARTER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {used.ru_utime + used.ru_stime} {used.ru_maxrss}", end="")
sys.exit(status != 0)
"""


class Skipped(Exception):
    """This machine lacks what the case needs."""


def case(function):
    """Declares a case: a function that takes a Bench, and raises if an answer is wrong."""
    CASES[f"{function.__module__}.{function.__name__}"] = function
    return function


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def answer(self):
        return json.loads(self.output)


def run_once(*command):
    words = [str(word) for word in command]
    ended = subprocess.run(
        [sys.executable, "-IS", "-c", STARTER, *words], capture_output=True, text=True
    )
    if ended.returncode != 0:
        raise RuntimeError(f"{' '.join(words)}\n{ended.stderr}")
    output, _, figures = ended.stdout.rpartition("\n")
    seconds, cpu_seconds, kilobytes = map(float, figures.split())
    return Run(seconds, cpu_seconds, kilobytes * 1024 / 1e6, output)


class Bench:
    """Cases run in the folder of their files. A row's ratio is its time over the first row's."""

    def __init__(self, name, options):
        self.name, self.options, self.rows = name, options, []
        self.program, self.size = options.program, options.size
        samples = subprocess.check_output([self.program, "--samples"], text=True).strip()
        self.levitus = Path(samples, "levitus_climatology.cdf")

    def scaled(self, length, axes=1):
        """The length of an axis, if that many axes share the size factor."""
        return max(1, round(length * self.size ** (1 / axes)))

    def file(self, name, make):
        """Calls `make(name)`, unless an earlier case or run has."""
        done = Path(name + ".made")
        if not done.exists():
            make(name)
            done.touch()
        return name

    def sounder(self, *words, label="sounder"):
        """Times a subcommand. The result's `answer` is its JSON."""
        if self.options.backend and "--backend" not in words:
            words += ("--backend", self.options.backend)
        return self.process(label, self.program, *words, "--json")

    def peer(self, label, *command):
        """Times another program; None if it is left out."""
        if self.options.no_peers:
            return None
        if not shutil.which(command[0]):
            return self._skip(label, f"{command[0]} isn't installed")
        return self.process(label, *command)

    def python_peer(self, label, packages, script):
        """Times a script that needs those packages, named as for `import`; None if left out."""
        if self.options.no_peers:
            return None
        python, imports = self.options.peer_python, f"import {packages}\n"
        if subprocess.run([python, "-c", imports], capture_output=True).returncode != 0:
            return self._skip(label, f"it needs {packages}")
        return self.process(label, python, "-c", imports + script)

    def floor(self, work, label="floor"):
        """Times a function in this process, such as those of floors.py."""
        seconds = []
        for _ in range(self.options.runs):
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
        self.report(label, statistics.median(seconds))

    def process(self, label, *command):
        """The run of median time."""
        runs = [run_once(*command) for _ in range(self.options.runs)]
        run = sorted(runs, key=lambda own: own.seconds)[len(runs) // 2]
        self.report(label, run.seconds, run.cpu_seconds, run.megabytes)
        return run

    def report(self, label, seconds, cpu_seconds=None, megabytes=None):
        figures = {"seconds": seconds, "cpu_seconds": cpu_seconds, "megabytes": megabytes}
        self.rows.append({"case": self.name, "label": label, **figures})
        cpu = "" if cpu_seconds is None else f"{cpu_seconds:.2f} s"
        peak = "" if megabytes is None else f"{megabytes:.0f} MB"
        ratio = seconds / self.rows[0]["seconds"]
        print(
            f"{self.name:30}{label:30}{seconds:8.3f} s{cpu:>10}{peak:>10}{ratio:8.2f}", flush=True
        )

    def _skip(self, label, reason):
        print(f"{self.name:30}{label:30}skipped: {reason}", flush=True)
