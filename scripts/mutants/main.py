"""Runs every mutant that cargo-mutants lists for number, theory and reference, from one build.

    python scripts/mutants/main.py FOLDER [--budget SECONDS] [--only REGEX]

cargo-mutants rebuilds the crate for each mutant, which takes days. Here all of them are compiled
together into a copy under FOLDER, and an environment variable turns one on. Each meets the tests
that reach its code, the most promising first, until one fails or the budget is spent. So the score
is a lower bound on that of the whole suite. Each mutant's outcome is printed, and then the totals.
"""

import argparse
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from build import commands, instrument
from rewrite import Mutant

# A test has hung once it takes this many times its usual processor time, and at least two seconds.
PATIENCE = 10
MEMORY = 8 << 30
# A test that takes fewer seconds than this is run even when the budget is spent.
QUICK = 0.02
# Tests so named are snapshots: they notice a change, and do not say which side is right.
PINNED = "_pinned"
QUIET = {
    "INSTA_UPDATE": "no",
    "PROPTEST_DISABLE_FAILURE_PERSISTENCE": "1",
    "PROPTEST_MAX_SHRINK_ITERS": "0",
    "RAYON_NUM_THREADS": "1",
    "RUST_BACKTRACE": "0",
}


@dataclass
class Test:
    name: str
    command: list[str]
    folder: Path
    seconds: float = 600.0
    sites: frozenset[int] = frozenset()

    def run(self, variables: dict[str, str]) -> tuple[int, float]:
        """The exit status and the processor time."""
        limit = max(2, math.ceil(PATIENCE * self.seconds))
        process = subprocess.Popen(
            ["prlimit", f"--cpu={limit}:", f"--as={MEMORY}", "--core=0", *self.command],
            cwd=self.folder,
            env=os.environ | QUIET | variables | {"CARGO_MANIFEST_DIR": str(self.folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        return process.returncode, usage.ru_utime + usage.ru_stime

    def survey(self) -> None:
        """Notes what the test costs and reaches with no mutant on."""
        with tempfile.NamedTemporaryFile("r") as log:
            status, self.seconds = self.run({"REACHED_SITES": log.name})
            if status == 0:
                self.sites = frozenset(map(int, log))
            else:
                print(f"{self.name} fails with no mutant on, and is left out", file=sys.stderr)


def judge(mutants: list[Mutant], tests: list[Test], budget: float) -> list[Mutant]:
    """Sets the outcomes of the mutants of one file."""
    sites = {mutant.switch[0] for mutant in mutants if not mutant.outcome}
    share = {test.name: len(test.sites & sites) / max(len(sites), 1) for test in tests}
    kills: Counter[tuple[str, str]] = Counter()
    for mutant in mutants:
        if not mutant.outcome:
            site, arm = mutant.switch
            promise = {
                name: part**4 * (1 + 8 * kills[name, mutant.function] + kills[name, ""])
                for name, part in share.items()
            }
            reaching = [test for test in tests if site in test.sites]
            reaching.sort(key=lambda test: (test.seconds + QUICK) / promise[test.name])
            mutant.outcome, mutant.killer = attempt(
                reaching, {f"MUTANT_AT_{site}": str(arm)}, budget
            )
            kills.update({(mutant.killer, mutant.function), (mutant.killer, "")})
    return mutants


def attempt(tests: list[Test], switch: dict[str, str], budget: float) -> tuple[str, str]:
    """The outcome, and the test that decided it. Snapshots come last, and have no budget."""
    for test in sorted(tests, key=lambda test: PINNED in test.name):
        if test.seconds <= max(budget, QUICK) or PINNED in test.name:
            budget -= test.seconds
            status, _ = test.run(switch)
            if status == -signal.SIGXCPU:
                return "timeout", test.name
            if status != 0:
                return "pinned" if PINNED in test.name else "caught", test.name
    return "missed", ""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="a scratch folder outside the checkout")
    parser.add_argument("--budget", type=float, default=3.0, help="seconds of tests for a mutant")
    parser.add_argument("--only", default="", help="run the mutants whose names match")
    arguments = parser.parse_args()

    copy = arguments.folder.resolve() / "copy"
    mutants = [m for m in instrument(copy) if re.search(arguments.only, m.name)]
    tests = [Test(name, command, copy) for name, command in commands(copy).items()]
    files = [list(group) for _, group in groupby(mutants, key=lambda m: m.name.split(":")[0])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(Test.survey, tests))
        for mutant in chain.from_iterable(
            pool.map(lambda file: judge(file, tests, arguments.budget), files)
        ):
            print(mutant.outcome, mutant.name, mutant.killer, sep="\t", flush=True)
    print(dict(Counter(mutant.outcome for mutant in mutants)))


if __name__ == "__main__":
    main()
