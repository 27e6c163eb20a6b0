"""Writes all the mutants of a source file into it at once, behind run-time switches.

The expression around each mutation, its site, becomes a `match` with one arm for the original and
one for each mutant. A site is a whole chain of operators, so precedence changes just as it does
when cargo-mutants edits the text.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import tree_sitter
import tree_sitter_rust

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
OPERATORS = {"binary_expression", "unary_expression", "compound_assignment_expr"}
Span = tuple[int, int]


@dataclass
class Mutant:
    """One line of `cargo mutants --list`, and what became of it."""

    name: str
    function: str
    site: Span
    text: bytes  # The site, mutated.
    outcome: str = ""
    killer: str = ""
    switch: tuple[int, int] = (0, 0)  # The numbers of the site and of the arm.
    whole: Span = (0, 0)  # The `match` in the rewritten file.
    arm: Span = (0, 0)  # This mutant in the rewritten file.


def locate(source: bytes, listed: list[dict[str, Any]]) -> list[Mutant]:
    """Finds the site of each mutant that cargo-mutants lists for this file."""
    root, lines = PARSER.parse(source).root_node, source.splitlines(keepends=True)

    def offset(place: dict[str, int]) -> int:
        before = lines[place["line"] - 1].decode()[: place["column"] - 1]
        return sum(map(len, lines[: place["line"] - 1])) + len(before.encode())

    def is_site(node: tree_sitter.Node, parent: tree_sitter.Node, genre: str) -> bool:
        if genre == "FnValue":
            return parent.type == "function_item"
        is_expression = node.type in OPERATORS or node.type.endswith("_expression")
        return is_expression and parent.type not in OPERATORS

    mutants = []
    for entry in listed:
        start, end = offset(entry["span"]["start"]), offset(entry["span"]["end"])
        node = root.descendant_for_byte_range(start, end)
        while node and node.parent and not is_site(node, node.parent, entry["genre"]):
            node = node.parent
        assert node and node.parent, f"no site for {entry['name']}"
        after = source[end : node.end_byte]
        if entry["genre"] in ("MatchArm", "StructField"):
            after = after.removeprefix(b",")
        text = source[node.start_byte : start] + entry["replacement"].encode() + after
        function = entry["function"] or {"function_name": "", "return_type": ""}
        mutant = Mutant(entry["name"], function["function_name"], node.byte_range, text)
        # A constant cannot be switched, nor the type behind `impl Trait`.
        opaque = entry["genre"] == "FnValue" and "impl " in function["return_type"]
        if opaque or not entry["function"]:
            mutant.outcome = "unswitchable"
        mutants.append(mutant)
    return mutants


def rewrite(source: bytes, mutants: list[Mutant], first_site: int) -> bytes:
    """The source with a switch for each mutant that has no outcome yet. Notes where each went."""
    sites: dict[Span, list[Mutant]] = defaultdict(list)
    numbers: dict[Span, int] = {}
    for number, mutant in enumerate(mutants, first_site):
        if not mutant.outcome:
            sites[mutant.site].append(mutant)
            numbers.setdefault(mutant.site, number)
    waiting = sorted(sites, key=lambda site: (site[0], -site[1]), reverse=True)
    out = bytearray()

    def copy(start: int, end: int) -> None:
        while waiting and waiting[-1][0] < end:
            site = waiting.pop()
            out.extend(source[start : site[0]])
            switch(site)
            start = site[1]
        out.extend(source[start:end])

    def switch(site: Span) -> None:
        begin, brackets = len(out), b"{}" if source[site[0]] == ord("{") else b"()"
        out.extend(brackets[:1] + b"match crate::switch::chosen(%d) { 0 => " % numbers[site])
        copy(*site)
        for arm, mutant in enumerate(sites[site], 1):
            out.extend(b", %d => " % arm)
            mutant.switch = (numbers[site], arm)
            mutant.arm = (len(out), len(out) + len(mutant.text))
            out.extend(mutant.text)
        out.extend(b", _ => std::process::abort() }" + brackets[1:])
        for mutant in sites[site]:
            mutant.whole = (begin, len(out))

    copy(0, len(source))
    return bytes(out)
