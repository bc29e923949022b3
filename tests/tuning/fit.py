"""Fits the diagnosis's weights to every labelled answer but the sealed ones, and writes them:

PYTHONPATH=tests python tests/tuning/fit.py [--leave-out {writers,lessons}]

What is weighed depends a little on the weights, so run it twice after a large change. With
--leave-out it writes nothing, and shows how the weights do on answers that they were not fitted to.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple
from unittest.mock import patch

import corpus
import numpy as np
from scipy import optimize, sparse

from chaingrade.portable.diagnosis import weighing
from chaingrade.portable.diagnosis.kind_clues import KindClues
from chaingrade.portable.diagnosis.line_clues import LineClues
from chaingrade.portable.diagnosis.locating import SURE_OF_LINE, Locator
from chaingrade.portable.diagnosis.weighing import KINDS, LINES, STEP, ZERO, Weighing

SHRINKAGE = 10  # how strongly each weight is drawn towards zero
ALONE = 0.3  # how much an option's own chance counts, beside its share among its rivals
MOST_STEPS, FOLDS = 47, 4  # of a weight, so that its character can be printed


class Example(NamedTuple):
    answer: corpus.Answer
    stage: str
    weighing: Weighing
    fair: list[bool]  # for each option


def answers_to_fit():
    found = [*corpus.load(), *corpus.load(root=Path(__file__).parent / "answers")]
    return [each for each in found if each.kinds and not each.is_sealed]


def examples_of(answers):
    """What was weighed for the first wrong output of each answer."""
    examples, outputs = [], []
    locate, of_lines, of_kinds = Locator.locate, LineClues.weigh, KindClues.weigh

    def locating(*arguments):
        outputs.append({})
        return locate(*arguments)

    def weighing_lines(clues, repairs):
        found = outputs[-1]["untried" if repairs is None else "lines"] = of_lines(clues, repairs)
        # So that what all exercises share will do alone, as it must in an instructor's own.
        with patch.object(clues, "own_settings", []):
            outputs[-1]["anywhere"] = of_lines(clues, repairs)
        return found

    def weighing_kinds(clues):
        found = outputs[-1]["kinds"] = of_kinds(clues)
        return found

    def keep(answer, *_):
        lines = answer.fair_lines()
        for stage, each in outputs[0].items() if outputs else ():
            fair = [o in answer.kinds if stage == "kinds" else o[1] in lines for o in each.options]
            examples.append(Example(answer, stage, each, fair))
        outputs.clear()

    with (
        patch.object(Locator, "locate", locating),
        patch.object(LineClues, "weigh", weighing_lines),
        patch.object(KindClues, "weigh", weighing_kinds),
    ):
        corpus.measure(answers, keep)
    return examples


def gathered(answers):
    names = sorted({each.assignment for each in answers})
    groups = [[each for each in answers if each.assignment == name] for name in names]
    with ProcessPoolExecutor() as pool:
        return [each for found in pool.map(examples_of, groups) for each in found]


def fitted(table, examples):
    """The weights, in steps, under which the fair options are likeliest."""
    examples = [each for each in examples if each.weighing.table == table and any(each.fair)]
    rows = [slots for each in examples for slots in each.weighing.slots]
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    clues = sparse.csr_array(
        (np.ones(len(columns), "f4"), columns, starts), (len(rows), table.size)
    )
    fair = np.concatenate([each.fair for each in examples])
    example = np.repeat(np.arange(len(examples)), [len(each.fair) for each in examples])
    scale = (0.05 * clues.sum(0) + SHRINKAGE) ** -0.5  # common clues take smaller steps

    def loss(unscaled):
        weights = unscaled * scale
        scores = (clues @ weights.astype("f4")).astype(float)
        odds = np.exp(scores)
        of_all, of_fair = np.bincount(example, odds), np.bincount(example, odds * fair)
        total = np.log(of_all / of_fair).sum() + ALONE * (np.log1p(odds) - fair * scores).sum()
        slopes = odds / of_all[example] - odds * fair / of_fair[example]
        slopes += ALONE * (odds / (1 + odds) - fair)
        gradient = slopes.astype("f4") @ clues + SHRINKAGE * weights
        return total + SHRINKAGE * weights @ weights / 2, gradient * scale

    start, options = np.zeros(table.size), {"maxiter": 80}
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    return np.round(found.x * scale / STEP).clip(-MOST_STEPS + 1, MOST_STEPS).astype(np.int8)


def write(table, weights):
    text = (weights + ZERO).tobytes().decode()
    Path(table.path).write_text("\n".join(wrap(text, 1000, break_on_hyphens=False)) + "\n", "ascii")


def left_out(examples, group):
    """Each example of lines, with whether the line named is fair, or None where none is."""
    groups = sorted({group(each.answer) for each in examples})
    for chosen in (groups[at::FOLDS] for at in range(FOLDS)):
        weights = fitted(LINES, [each for each in examples if group(each.answer) not in chosen])
        with patch.object(weighing, "_weights", {LINES: weights}.get):
            for answer, stage, lines, fair in examples:
                if stage == "lines" and group(answer) in chosen:
                    yield answer, dict(zip(lines.options, fair)).get(lines.likeliest(SURE_OF_LINE))


if __name__ == "__main__":
    groups = {"writers": lambda each: each.folder.parent, "lessons": lambda each: each.assignment}
    parser = argparse.ArgumentParser()
    parser.add_argument("--leave-out", choices=groups)
    leave_out, examples = parser.parse_args().leave_out, gathered(answers_to_fit())
    if leave_out:
        results = list(left_out(examples, groups[leave_out]))
        for sort in ("inline", "helpers", "several"):
            found = [fair for answer, fair in results if answer.folder.name == sort]
            right, wrong = (found.count(fair) / len(found) for fair in (True, False))
            print(f"{sort:8} {len(found):5}  right line {right:.1%}  wrong line {wrong:.1%}")
    else:
        for table in (LINES, KINDS):
            write(table, fitted(table, examples))
