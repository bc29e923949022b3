"""Answers written without sight of the grader. Run this file to measure the diagnosis on them:

python tests/corpus.py SET [ASSIGNMENT...] [--misses] [--secrets N]

SET is a folder of tests/answers, or . for all. Each further secret grades every answer again.
"""

import argparse
from collections import Counter
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from helpers import ROOT, assignment, exercise, grade, lost, solved

from chaingrade.grading.grader import Grader
from chaingrade.grading.settings import Settings

ANSWERS = ROOT / "tests" / "answers"


class Answer(NamedTuple):
    assignment: str
    exercise: str
    kinds: list[str]  # every fair name for its mistake; empty for a right answer
    code: str
    folder: Path = ANSWERS

    @property
    def is_sealed(self):
        """The diagnosis is measured on these, so nothing is fitted to them."""
        return ANSWERS / "sealed" in self.folder.parents

    def submission(self):
        """The answer, after the other exercises' solutions and the lesson's given code."""
        given = [cell.text for cell in assignment(self.assignment).cells if cell.role == "given"]
        others = solved(self.assignment, **{self.exercise: None}).values()
        return "\n\n".join(["import numpy as np", *given, *others, self.code])

    def fair_lines(self):
        return [n for n, line in enumerate(self.submission().split("\n"), 1) if "# <-" in line]


def load(pattern="**/*.txt", root=ANSWERS):
    answers = []
    for path in sorted(root.glob(pattern)):
        for entry in path.read_text(encoding="utf-8").split("\n@@ ")[1:]:
            header, _, code = entry.partition("\n")
            name, _, *kinds = header.split()
            kinds = kinds[0].split(",") if kinds else []
            answers.append(Answer(path.stem, name, kinds, code, path.parent))
    return answers


def measure(answers, show=lambda *_: None, secrets=("measure",)):
    counts = Counter()
    for name, group in groupby(answers, lambda answer: answer.assignment):
        with Grader(assignment(name), Settings.choose()) as grader:
            for secret, answer in product(secrets, group):  # a key is made once for each secret
                result = grade(grader, answer.submission(), secret)
                facts = facts_of(answer, result)
                counts.update(facts)
                show(answer, exercise(result, answer.exercise), facts)
    return counts


def facts_of(answer, result):
    found, losses = exercise(result, answer.exercise), lost(result)
    if not answer.kinds:
        return ["right answers", *(["false fail"] if losses else [])]
    if answer.exercise not in losses:
        return ["wrong answers", "false pass"]
    name = (
        "fair name"
        if found.mistake in answer.kinds
        else "wrong name"
        if found.mistake
        else "no name"
    )
    line = (
        "right line"
        if found.line in answer.fair_lines()
        else "wrong line"
        if found.line
        else "no line"
    )
    return ["wrong answers", name, line, *(["charged again"] if len(losses) > 1 else [])]


def _show_miss(answer, found, facts):
    if set(facts) - {"right answers", "wrong answers", "fair name", "right line"}:
        print(f"\n=== {answer.exercise} {answer.kinds} {facts[1:]}: {found.mistake} `{found.code}`")
        print(answer.code.strip(), "\n--", found.message.replace("\n", " | ")[:200])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set")
    parser.add_argument("names", nargs="*", default=["*"])
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--secrets", type=int, default=1)
    options = parser.parse_args()
    chosen = [answer for name in options.names for answer in load(f"{options.set}/**/{name}.txt")]
    secrets = ["measure", *(f"secret {number}" for number in range(1, options.secrets))]
    show = _show_miss if options.misses else lambda *_: None
    totals = measure(sorted(chosen, key=lambda answer: answer.assignment), show, secrets)
    for fact, count in sorted(totals.items()):
        whole = totals[
            "right answers" if fact in ("right answers", "false fail") else "wrong answers"
        ]
        print(f"{fact:14} {count:4}  {count / whole:.1%}")
