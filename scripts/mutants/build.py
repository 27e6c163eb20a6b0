"""Builds a copy of the checkout that holds every viable mutant, and lists its tests."""

import json
import os
import re
import shutil
import subprocess
from itertools import groupby
from pathlib import Path
from typing import Any

from rewrite import Mutant, locate, rewrite

ROOT = Path(__file__).resolve().parents[2]
LAYERS = [f"--file=src/{layer}/**" for layer in ("number", "theory", "reference")]


def output(*command: str | Path, cwd: Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def write(path: Path, content: bytes) -> None:
    """Leaves a file alone if it is unchanged, so that cargo does too."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def cargo(copy: Path, *arguments: str) -> list[dict[str, Any]]:
    command = ["cargo", *arguments, "--message-format=json"]
    run = subprocess.run(command, cwd=copy, check=False, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in run.stdout.splitlines()]


def blame(error: dict[str, Any], files: dict[str, list[Mutant]]) -> list[tuple[Mutant, str]]:
    """An error inside an arm makes that mutant unviable. Any other is the fault of a switch."""
    for span in sorted(error["spans"], key=lambda span: not span["is_primary"]):
        start, end = span["byte_start"], span["byte_end"]
        live = [m for m in files.get(span["file_name"], []) if not m.outcome]
        if found := [m for m in live if m.arm[0] <= start and end <= m.arm[1]]:
            return [(found[0], "unviable")]
    for span in sorted(error["spans"], key=lambda span: not span["is_primary"]):
        start, end = span["byte_start"], span["byte_end"]
        live = [m for m in files.get(span["file_name"], []) if not m.outcome]
        inside = [m for m in live if start <= m.whole[0] and m.whole[1] <= end]
        around = [m for m in live if m.whole[0] <= start and end <= m.whole[1]]
        innermost = max((m.whole[0] for m in around), default=0)
        if found := inside or [m for m in around if m.whole[0] == innermost]:
            return [(mutant, "unswitchable") for mutant in found]
    return []


def instrument(copy: Path) -> list[Mutant]:
    """Fills the copy, and drops mutants until it compiles."""
    listed = json.loads(output("cargo", "mutants", "--list", "--json", *LAYERS, cwd=ROOT))
    sources = {
        name: (ROOT / name).read_bytes() for name in output("git", "ls-files", cwd=ROOT).split()
    }
    sources["src/switch.rs"] = Path(__file__).with_name("switch.rs").read_bytes()
    sources["src/lib.rs"] = b"#![allow(warnings)]\n" + sources["src/lib.rs"] + b"mod switch;\n"
    for stale in set(copy.glob("src/**/*.rs")) - {copy / name for name in sources}:
        stale.unlink()
    by_file = groupby(listed, key=lambda entry: entry["file"])
    files = {name: locate(sources[name], list(entries)) for name, entries in by_file}
    while True:
        first = 0
        for name, source in sources.items():
            mutants = files.get(name, [])
            write(copy / name, rewrite(source, mutants, first))
            first += len(mutants)
        messages = [line.get("message", {}) for line in cargo(copy, "check", "--lib")]
        errors = [m for m in messages if m.get("level") == "error" and m["spans"]]
        if not errors:
            return [mutant for mutants in files.values() for mutant in mutants]
        blamed = [pair for error in errors for pair in blame(error, files)]
        assert blamed, errors[0]["rendered"]
        # An unviable mutant can cause errors outside its arm, so switches are judged last.
        unviable = [pair for pair in blamed if pair[1] == "unviable"]
        for mutant, outcome in unviable or blamed:
            mutant.outcome = outcome


def commands(copy: Path) -> dict[str, list[str]]:
    """A command for each test, doctest and claim that `cargo test` runs."""
    found = {}
    built = cargo(copy, "test", "--no-run", "--lib", "--test", "suite")
    assert built[-1]["success"], "the tests do not build"
    for binary in (line["executable"] for line in built if line.get("executable")):
        if Path(binary).name == "sbm-limits":
            for claim in re.findall(
                r"(?m)^### (\w+\.\S+)$", (copy / "VERIFICATION.md").read_text()
            ):
                found[claim] = [binary, "explain", claim]
        else:
            for name in re.findall(r"(?m)^(\S+): test$", output(binary, "--list", cwd=copy)):
                found[name] = [binary, "--exact", name]
    del found["ledger::every_claim_passes"]

    # rustdoc puts all doctests in one program, which is kept by having `cp` run in its place.
    kept = copy / "target/doctests"
    shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir()
    flags = f"--test-runtool=cp --test-runtool-arg=--target-directory={kept}"
    environment = os.environ | {"RUSTDOCFLAGS": flags}
    subprocess.run(["cargo", "test", "--doc"], cwd=copy, check=True, env=environment)
    [program] = kept.iterdir()
    for number in range(len(re.findall(r"(?m)^test .* ok$", output(program, cwd=copy)))):
        found[f"doctest {number}"] = ["env", f"RUSTDOC_DOCTEST_RUN_NB_TEST={number}", str(program)]
    return found
