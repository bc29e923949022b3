"""Synthetic students, for the demo and the benchmarks."""

import random
from pathlib import Path

from chaingrade.assignment.source import Assignment
from chaingrade.authoring import build
from chaingrade.files import write_text


def answers_with_mistakes(assignment: Assignment, count: int, rng: random.Random) -> dict[str, str]:
    """The solutions, with a known mistake in each of `count` exercises."""
    answers = build.solved(assignment)
    fallible = [exercise for exercise in assignment.exercises.values() if exercise.mistakes]
    for exercise in rng.sample(fallible, min(count, len(fallible))):
        # The mistakes that an author lists first tend to be the common ones.
        weights = [1 / rank**2 for rank in range(1, len(exercise.mistakes) + 1)]
        [mistake] = rng.choices(exercise.mistakes, weights)
        answers[exercise.name] = assignment.wrong_variant(exercise.name, mistake)
    return answers


def write_class(assignment: Assignment, folder: Path, size: int, lang: str) -> None:
    """Notebooks and scripts, with one unfinished, one that loops and one that is damaged."""
    rng = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    last = list(assignment.exercises)[-1]
    for number in range(1, size + 1):
        answers = answers_with_mistakes(assignment, rng.choice([0, 0, 1, 1, 2, 3, 5]), rng)
        if number == size - 2:
            answers = dict(list(answers.items())[:3])
        elif number == size - 1:
            answers[last] = assignment.cell(last).with_body("while True:\n    step = 0")
        suffix, write = (".py", build.script) if number % 3 == 1 else (".ipynb", build.notebook)
        text = write(assignment, lang, answers)
        if number == size:
            suffix, text = ".ipynb", build.notebook(assignment, lang, answers)[:2000]
        write_text(folder / f"student{number:02}{suffix}", text)
