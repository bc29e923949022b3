"""Each sentence of the feedback is held against what the student's code really does."""

import re
import sys
from collections import Counter
from functools import partial
from types import SimpleNamespace

import corpus
import numpy as np
import pytest
from helpers import grade

from chaingrade.assignment.source import PACKAGE
from chaingrade.grading.explaining import Explainer
from chaingrade.portable.calling.values import fresh
from chaingrade.portable.catalog import load_texts
from chaingrade.portable.diagnosis.locating import Locator
from chaingrade.portable.judge.compare import Fit, compare_all, pair_up, split_outputs
from chaingrade.portable.judge.kinds import Kind

# These ask or advise, and claim nothing. A new key must go here or in CLAIMS.
ADVICE = ("kind.", "found.nothing", "edit.brackets")
# Other tests make these on purpose; no stored answer does.
ELSEWHERE = (
    *("note.", "status.", "slip.", "observe.faint", "observe.long", "observe.sizes", "found.fi"),
    *("found.imprecise", "found.exact", "found.unwritten", "found.not_updated", "fact.missing_key"),
    *("fact.extra_key", "crash.rebound", "crash.refused", "crash.import", "crash.input"),
    *("crash.memory", "crash.died", "crash.output", "crash.disk", "crash.leftover_raise"),
)


def near(a, b):
    a, b = np.ravel(a).astype(float), np.ravel(b).astype(float)
    return a.size == b.size and np.linalg.norm(a - b) <= 1e-4 * np.linalg.norm(b) + 1e-7


class Evidence(SimpleNamespace):
    """`task`, `trials`, `finding`, `code`, and `repaired`: the trials with the finding's edit."""

    @property
    def output(self):
        said = [m.params["output"] for m in self.finding.messages if "output" in m.params]
        said = [name.partition("[")[0] for name in said]
        if said and said[0] in self.task.outputs:
            return self.task.outputs.index(said[0])
        telling = [t for t in self.trials if t.got is not None and not t.right] or self.trials
        return next(o for o in self.task.order if any(t.fits[o] < Fit.RIGHT for t in telling))

    @property
    def crashes(self):
        return [trial.outcome.crash for trial in self.trials if trial.outcome.crash]

    @property
    def valued(self):
        return [trial for trial in self.trials if trial.got is not None]

    def pairs(self, trials=None):
        ordinary = [trial for trial in self.valued if trial.case.kind is None]
        for trial in ordinary if trials is None else trials:
            yield from pair_up(trial.got[self.output], trial.case.expected[self.output]) or ()

    def always(self, holds):
        return all(holds(*pair) for pair in self.pairs())

    def right(self, chosen):
        fits = [trial.fits[self.output] for trial in self.trials if chosen(trial.case)]
        return bool(fits) and min(fits) == Fit.RIGHT

    def shapes(self, got, expected="()"):
        written = tuple(text.rpartition("= ")[2] for text in (got, expected))
        pairs = {(str(a.shape), str(b.shape)) for a, b in self.pairs(self.valued)}
        return written in pairs and written[0] != written[1]

    def ratios(self):
        pairs = [(a, b) for a, b in self.pairs() if np.linalg.norm(b) > 1e-5]
        found = [np.vdot(a, b) / np.vdot(b, b) for a, b in pairs]
        assert all(near(a, ratio * b) for ratio, (a, b) in zip(found, pairs))
        return np.array(found)

    def holds(self, name, trials):
        at = self.task.outputs.index(name)
        return all(
            near(numbers(t.got[self.output]), numbers(t.case.expected[at])) for t in trials[:3]
        )

    def mending_lines(self, *quotes):
        """Each quoted line has an edit after which the output is right on every case."""
        lines = [" ".join(line.split()) for line in self.code.split("\n")]
        mended = [
            lines[repair.place[1] - 1]
            for repair in self.repairs
            if all(trial.fits[self.output] == Fit.RIGHT for trial in self.with_patch(repair.patch))
        ]
        return all(any(line.startswith(q.removesuffix("...")) for line in mended) for q in quotes)

    def same_as(self, mistake):
        """Every output, on an ordinary case and in whether it is finite on the others."""
        theirs = next(known for known in self.task.known() if known.name == mistake).outcomes
        for trial, other in zip(self.trials, theirs):
            if trial.outcome.crash or other.crash:
                assert trial.outcome.crash.error == other.crash.error
            elif trial.got is not None:
                wanted = split_outputs(self.task, other.value, trial.case.args)
                for mine, its in zip(trial.got, wanted):
                    mine, its = numbers(mine), numbers(its)
                    if trial.case.kind not in (Kind.NUMERICAL, Kind.UNSTABLE):
                        assert near(mine, its) or not np.isfinite(its).all()
                    assert np.isfinite(mine).all() or not np.isfinite(its).all() or not trial.right
        return True


def numbers(value):
    if isinstance(value, (list, dict)):
        items = map(value.get, sorted(value)) if isinstance(value, dict) else value
        return np.concatenate([[], *map(numbers, items)])
    return np.ravel(value if isinstance(value, (np.ndarray, int, float)) else [])


def sums_to(large, small):
    return large.size >= small.size and near(large.sum(), small.sum())


CLAIMS = {
    "fact.values": lambda e, output: any(t.fits[e.output] == Fit.WRONG for t in e.valued),
    "fact.shape": lambda e, output, got, expected: e.shapes(got, expected),
    "fact.gradient_shape": lambda e, output, of, got, expected: e.shapes(got, expected),
    "fact.not_a_number": lambda e, output, got: e.shapes(got),
    "fact.length": lambda e, output, got, expected: any(
        (len(t.got[e.output]), len(t.case.expected[e.output])) == (got, expected) for t in e.valued
    ),
    "fact.form": lambda e, output: any(
        not t.outcome.crash and (t.got is None or not list(e.pairs([t]))) for t in e.trials
    ),
    "fact.count": lambda e, count, outputs: any(
        t.got is None and not t.outcome.crash for t in e.trials
    ),
    "fact.first_wrong": lambda e, output: all(
        t.fits[earlier] == Fit.RIGHT
        for earlier in e.task.order[: e.task.order.index(e.output)]
        for t in e.valued
    ),
    "crash.on_some": lambda e: 0 < len(e.crashes) < len(e.trials),
    "crash.raised": lambda e, error: any(error.startswith(c.error) for c in e.crashes),
    "crash.timeout": lambda e, name: any(c.cause == "timeout" for c in e.crashes),
    "crash.broadcast": lambda e: any("broadcast" in c.text for c in e.crashes),
    "crash.matrix_product": lambda e: any(re.search("matmul|aligned", c.text) for c in e.crashes),
    "crash.at": lambda e, code: any(
        " ".join(e.code.split("\n")[line - 1].split()).startswith(code.removesuffix("..."))
        for crash in e.crashes
        for _, line in crash.frames
    ),
    "crash.operand": lambda e, name, shape: e.crashes and name[:20] in " ".join(e.code.split()),
    "observe.only_on": lambda e, about: e.right(lambda case: case.general),
    "observe.one": lambda e, family: e.right(lambda case: case.family == family),
    "observe.square": lambda e: not e.right(lambda case: case.family == "distinct"),
    "found.repair": lambda e, output: all(t.fits[e.output] == Fit.RIGHT for t in e.repaired),
    "found.two_repairs": lambda e, output: all(t.fits[e.output] == Fit.RIGHT for t in e.repaired),
    "found.either": lambda e, output, one, other: not e.line and e.mending_lines(one, other),
    "found.astray": lambda e, code: not e.line and code[:20] in " ".join(e.code.split()),
    "found.progress": lambda e: e.repaired,
    "edit.left_out": lambda e, name: e.repaired and name in e.finding.repair.text,
    "edit.forgotten": lambda e, name: f"self.{name}" in e.finding.repair.text,
    "edit.keepdims": lambda e: "keepdims=True" in e.finding.repair.text,
    "edit.early_return": lambda e: e.line.startswith("return") and e.repaired,
    "found.shape": lambda e, output: all(t.fits[e.output] > Fit.WRONG for t in e.trials),
    "found.mutation": lambda e, name: (
        all(t.right for t in e.trials) and any(t.outcome.mutated for t in e.trials)
    ),
    "found.recomputation": lambda e: (
        all(t.right for t in e.trials) and any(t.outcome.overused for t in e.trials)
    ),
    "found.no_return": lambda e, name: e.returns_none(name),
    "found.global": lambda e, name: name in e.line,
    "found.shared_default": lambda e: re.search(r"def .*=", e.line),
    "found.remembered": lambda e, name: name in e.code,
    "found.numerical": lambda e: (
        all(a.size == b.size for a, b in e.pairs()) and not all(t.right for t in e.trials)
    ),
    "found.fixed_numbers": lambda e: re.search(r"\d", e.line),
    "found.example": lambda e: "✓" in e.finding.example,
    "relation.swapped": lambda e, other: e.holds(other, e.valued),
    "relation.repeated": lambda e, other: e.holds(other, e.valued),
    "relation.reversed": lambda e: all(
        near(numbers(t.got[e.output][::-1]), numbers(t.case.expected[e.output]))
        for t in e.valued[:3]
    ),
    "relation.transposed": lambda e: e.always(lambda a, b: near(a.swapaxes(-1, -2), b)),
    "relation.only_square": lambda e: e.right(lambda case: case.family != "square"),
    "relation.shuffled": lambda e: e.always(lambda a, b: near(np.sort(a, None), np.sort(b, None))),
    "relation.rounded": lambda e: e.always(lambda a, b: np.abs(a.ravel() - b.ravel()).max() <= 1),
    "relation.not_summed": lambda e: e.always(sums_to),
    "relation.over_summed": lambda e: e.always(lambda a, b: sums_to(b, a)),
    "relation.wrong_axis": lambda e: e.always(lambda a, b: near(a.sum(), b.sum())),
    "relation.negated": lambda e: e.always(lambda a, b: near(-a, b)),
    "relation.constant_multiple": lambda e: np.ptp(e.ratios()) < 1e-3,
    "relation.grows": lambda e: np.ptp(e.ratios()) > 1e-3,
    "relation.shrinks": lambda e: np.ptp(e.ratios()) > 1e-3,
}


def returns_none(code, task, name):
    """Runs the answer here, with a spy on what that function returns."""
    names, seen = {}, []
    exec(code, names)
    if task.call:
        return f"def {name}" in code
    sys.setprofile(
        lambda frame, event, value: (
            event == "return" and frame.f_code.co_name == name and seen.append(value is None)
        )
    )
    try:
        for case in task.cases:
            try:
                names[task.name](*fresh(list(case.args), []))
            except Exception:
                continue
    finally:
        sys.setprofile(None)
    return any(seen)


def test_every_sentence_is_a_checked_claim_or_advice():
    for key in load_texts(PACKAGE / "portable", "en"):
        assert key in CLAIMS or key.startswith(ADVICE + ELSEWHERE), key


@pytest.mark.parametrize("name", sorted({answer.assignment for answer in corpus.load()}))
def test_each_sentence_has_its_evidence_and_most_mistakes_are_found(name, shares):
    found = shares(each for each in corpus.load(f"**/{name}.txt") if not each.is_sealed)
    assert (
        found["fair name"] >= 0.85 and found["right line"] >= 0.85 and found["wrong line"] <= 0.05
    )


@pytest.mark.parametrize("sort", ["inline", "helpers", "several"])
def test_it_holds_on_answers_that_nothing_was_fitted_to(sort, shares):
    found = shares(corpus.load(f"sealed/[0-9]/{sort}/*.txt"))
    assert (
        found["fair name"] >= 0.85 and found["right line"] >= 0.85 and found["wrong line"] <= 0.05
    )


def test_the_sentences_hold_even_where_an_adapter_misuses_a_sound_class(shares):
    found = shares(corpus.load("sealed/adapters/*/*.txt"))
    assert found["fair name"] >= 0.85 and found["right line"] >= 0.7


@pytest.fixture
def shares(graders, monkeypatch):
    """Grades wrong answers, checks each sentence, and tells how often the diagnosis is fair."""
    return partial(checked_shares, graders, monkeypatch)


def checked_shares(graders, monkeypatch, answers):
    explain, locate, found, repairs = Explainer.explain, Locator.locate, [], []

    def spy(self, task, verdict, trials):
        repairs.clear()
        verdict = explain(self, task, verdict, trials)
        finding = verdict.finding
        rivals = repairs * any(message.key == "found.either" for message in finding.messages)
        patches = filter(None, [finding.repair, *(each.patch for each in rivals)])
        runs = {p: compare_all(task, self.answers.run(task, task.cases, [p])[0]) for p in patches}
        evidence = Evidence(task=task, trials=trials, finding=finding, repairs=rivals)
        evidence.with_patch, evidence.repaired = runs.get, runs.get(finding.repair)
        found.append(evidence)
        return verdict

    def noting(self, *arguments):
        located = locate(self, *arguments)
        repairs.extend(located.repairs)
        return located

    monkeypatch.setattr(Locator, "locate", noting)
    monkeypatch.setattr(Explainer, "explain", spy)
    untrue, counts = [], Counter()
    for answer in (each for each in answers if each.kinds):
        code = answer.submission()
        found.clear()
        result = grade(graders(answer.assignment), code, "measure")
        assert [e.name for e in result.exercises if e.score < e.max_score] == [answer.exercise]
        counts.update(corpus.facts_of(answer, result))
        evidence = next(each for each in found if each.task.name == answer.exercise)
        place, evidence.code = evidence.finding.location, code
        evidence.line = code.split("\n")[place[1] - 1].strip() if place else ""
        evidence.returns_none = lambda f, c=code, t=evidence.task: returns_none(c, t, f)
        for key, params in evidence.finding.messages:
            with np.errstate(all="ignore"):
                if ".mistake." in key:
                    true = evidence.same_as(key.partition(".mistake.")[2])
                else:
                    true = key.startswith(ADVICE + ELSEWHERE) or CLAIMS[key](evidence, **params)
            untrue += [] if true else [(key, params, answer.code)]
    assert not untrue
    return Counter({fact: count / counts["wrong answers"] for fact, count in counts.items()})
