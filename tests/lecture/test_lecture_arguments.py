"""Each built-in scene's argument, checked on the very runs that its picture shows."""

import math
import re

import numpy as np
import pytest
from lecture_kit import built_in, revealed

from condtui.core import race
from condtui.core.runs import END
from condtui.tui.lecture.course import LECTURES
from condtui.tui.lecture.slide import text_of

ARGUMENTS = {}


def argues(title):
    return lambda check: ARGUMENTS.setdefault(title, check)


class Shown:
    """A scene at its reveal."""

    def __init__(self, name, index):
        rehearsal = revealed(name, index)
        self.settings, self.slide = rehearsal.frame.settings, rehearsal.slide
        self.runs = [entry.run for entry in rehearsal.frame.entries]

    def quoted(self, part):
        """The computed numbers in a part of its words, as the class reads them."""
        texts = (phrase.text for phrase in getattr(self.slide, part) if phrase.computed)
        return [
            float(re.sub("[,≈%]", "", text).replace("−", "-")) for text in texts if re.search(r"\d", text)
        ]

    def other(self, **changes):
        run = race(self.settings.change(**changes))[0]
        run.finish()
        return run


def path(run, last=None):
    return np.array([run.weights(step) for step in range((last or run.reached) + 1)])


def readings(run, first, last):
    samples = run.samples()
    return samples.readings[(samples.steps >= first) & (samples.steps <= last)]


def level(run, share=0.3):
    """Where a noisy run hovers at its end, by plain stepping."""
    last = run.reached
    return np.mean([run.reading(step) for step in range(int(last * (1 - share)), last, 5)])


def rss(run):
    return run.objective.fit.rss(run.objective.fit.exact)


def kappa(run):
    return run.objective.at_minimum.kappa


# Why gradient descent crawls


@argues("One fit, three bases")
def _(shown):
    counts = [run.settles_by for run in shown.runs]
    assert counts == [1742, 147, 1] and sorted(shown.runs, key=kappa) == shown.runs[::-1]


@argues("What do the extra steps buy?")
def _(shown):
    assert [rss(run) for run in shown.runs] == pytest.approx(shown.quoted("answer") * 3, abs=1e-10)
    assert shown.runs[0].settles_by > 10 * shown.runs[1].settles_by


@argues("The rule")
def _(shown):
    lands, bounces = (shown.other(basis="orthonormal", alpha=alpha, max_steps=6) for alpha in ("1/L", "2/L"))
    assert lands.settles_by == 1
    assert bounces.errors(5) == pytest.approx(-bounces.errors(6)) == -bounces.errors(0)


@argues("Two curvatures, one step")
def _(shown):
    m, L, alpha = shown.quoted("text")
    points = path(shown.runs[0])
    along, across = (points[1:] / points[:-1]).T
    assert shown.quoted("answer") == pytest.approx([1 - alpha * L, 1 - alpha * m])
    assert across == pytest.approx(1 - alpha * L) and along == pytest.approx(1 - alpha * m)
    assert -1 < across[0] < 0 < along[0] < 1 and shown.runs[0].reached < 30


@argues("A slightly longer step")
def _(shown):
    before, now = shown.quoted("text")
    assert before < shown.quoted("answer")[1] < now
    assert (np.diff(np.abs(path(shown.runs[0])[:, 1])) > 0).all()
    assert shown.other(max_steps=None).ending.status == "diverged"


@argues("A safe step")
def _(shown):
    (run,), (L, m) = shown.runs, shown.quoted("text")
    flat, *_, steep = run.errors(1) / run.errors(0)
    assert abs(steep) < 1e-12 and 1 - flat == pytest.approx(m / L, rel=0.01)
    assert round(100 * m / L, 1) == shown.quoted("answer")[0]
    assert [number.text for number in shown.slide.numbers] == ["504.5", "60.81", "1"]
    assert run.errors(0)[0] ** 2 * m < 0.01 * run.errors(0)[-1] ** 2 * L  # why it beats the textbook count


@argues("A deeper bowl")
def _(shown):
    deep, shallow = shown.runs
    assert deep.settles_by == shallow.settles_by and path(deep) == pytest.approx(path(shallow))
    assert shallow.alpha / deep.alpha == pytest.approx(shown.quoted("text")[1])


@argues("Predict the count")
def _(shown):
    (run,), (factor,), tolerance = shown.runs, shown.quoted("question"), shown.quoted("text")[-1]
    assert math.ceil(math.log(tolerance) / math.log(factor)) == run.settles_by == 691
    assert shown.quoted("answer")[-1] == round(-math.log(tolerance) / 2)
    assert run.reading(400) == pytest.approx(run.reading(200) ** 2)


@argues("Momentum")
def _(shown):
    descent, ball = shown.runs
    (descent_along, descent_across), (ball_along, ball_across) = path(descent, 24).T, path(ball, 24).T
    assert descent.alpha == ball.alpha and ball.converged and not descent.converged
    arrived, needed = shown.quoted("answer")
    assert 2 * arrived < needed == shown.other(method="gd", max_steps=None).settles_by
    assert np.abs(np.diff(ball_across)).sum() < 0.7 * np.abs(np.diff(descent_across)).sum()
    assert np.abs(ball_across[1:]).max() < 1 and (ball_along[2:] > descent_along[2:]).all()


@argues("A far narrower valley")
def _(shown):
    (growth,) = shown.quoted("question")
    descent, ball = (math.log(times, growth) for times in shown.quoted("answer"))
    assert descent == pytest.approx(1, abs=0.01) and ball == pytest.approx(0.5, abs=0.04)


@argues("Guessing β")
def _(shown):
    true, low, low_beta, high, high_beta, _ = shown.quoted("text")
    little, much = shown.runs
    for guess, beta in ((low, low_beta), (high, high_beta)):
        assert round(((guess**0.5 - 1) / (guess**0.5 + 1)) ** 2, 2) == beta
    assert true / low == high / true and little.alpha == much.alpha
    assert 1.9 * much.settles_by < little.settles_by
    for alpha in ("1/L", "1.5/L", "2/L", "3/L", "3.4/L"):
        assert shown.other(alpha=alpha, beta=high_beta).settles_by == pytest.approx(much.settles_by, rel=0.1)


@argues("Momentum, or rescaling?")
def _(shown):
    _, momentum, rescaled, both = (run.settles_by for run in shown.runs)
    assert momentum == pytest.approx(rescaled, rel=0.1) and 4 * both < momentum
    assert round(max(map(shown.runs[1].reading, range(momentum)))) == shown.quoted("answer")[-1] == 67


@argues("Millimetres for kilometres")
def _(shown):
    raw, standardized = shown.runs
    assert kappa(raw) / kappa(shown.other(units="t=1e5")) == pytest.approx(100, rel=0.01)
    assert kappa(standardized) == pytest.approx(kappa(shown.other(units="t=1", basis="standardized")))
    assert rss(raw) == pytest.approx(rss(shown.other(units="t=1")))


@argues("A step size for each weight")
def _(shown):
    descent, jacobi, adam = (run.settles_by for run in shown.runs)
    aligned_descent, aligned_adam, aligned_jacobi = shown.quoted("text")
    assert aligned_jacobi == 1 and jacobi == descent == aligned_descent
    assert 1.3 * aligned_adam < adam < descent / 2
    assert (shown.other(method="adam", beta=0, max_steps=descent).settles_by or descent) > descent / 2


@argues("On top of a deep network")
def _(shown):
    plain, normalized, residual = shown.runs
    assert kappa(residual) < kappa(normalized) < kappa(plain) / 1000
    assert rss(normalized) > rss(plain) > rss(residual) and 1000 * normalized.settles_by < plain.settles_by


@argues("Your own data")
def _(shown):
    raw, standardized, _ = shown.runs
    table = np.loadtxt(shown.settings.data, delimiter=",", skiprows=1)
    assert np.corrcoef(table[:, 0], table[:, 1])[0, 1] > 0.999 and table[:, 2].min() > 1800
    assert shown.quoted("answer") == Shown("conditioning", 7).quoted("answer")[-1:]
    assert 1e4 < standardized.settles_by < raw.settles_by / 1e6


# Noise and regularization


@argues("A gradient from a few rows")
def _(shown):
    t = np.linspace(0, 1, 100)
    rows, y = np.vander(t, 3), 1 + 2 * t - 1.5 * t**2 + np.random.default_rng(5).normal(0, 0.05, 100)
    pulls = rows * (rows @ shown.runs[0].objective.at_minimum.minimizer[::-1] - y)[:, None]
    assert np.abs(pulls.mean(axis=0)).max() < 1e-12 < 1e-3 < np.abs(pulls[:8].mean(axis=0)).max()


@argues("A few rows at a time")
def _(shown):
    every, few = shown.runs
    assert every.converged and not few.converged
    assert few.reading(300) == pytest.approx(every.reading(300), rel=0.5)
    assert level(few) == pytest.approx(few.floor_reading, rel=0.4)
    assert level(shown.other(batch_size=8, tol=0, max_steps=8000)) > few.floor_reading / 2


@argues("A larger batch")
def _(shown):
    small, large = shown.runs
    assert shown.quoted("answer")[0] == pytest.approx(10, rel=0.1)
    assert level(small) / level(large) == pytest.approx(10, rel=0.4)


@argues("A shorter step")
def _(shown):
    long, short = shown.runs
    assert 5 * readings(long, 300, 600).mean() < readings(short, 300, 600).mean()
    assert level(long) / level(short) == pytest.approx(shown.quoted("answer")[0], rel=0.4)
    assert shown.quoted("answer")[0] == pytest.approx(long.alpha / short.alpha, rel=0.25)


@argues("More rows to spend")
def _(shown):
    new, old = shown.runs
    assert new.alpha / new.recipe.batch_size == old.alpha / old.recipe.batch_size
    assert level(new) == pytest.approx(level(old, 0.2), rel=0.4)
    assert readings(new, 700, 900).mean() < 3 * level(new) < readings(old, 700, 900).mean() / 5


@argues("One row at a time")
def _(shown):
    every, one = shown.runs
    (limit,) = shown.quoted("answer")
    assert every.converged and one.ending.status == "diverged" and limit < one.alpha < every.edge
    assert level(shown.other(batch_size=1, alpha=limit / 2, max_steps=1500)) < 0.01


@argues("A step that shrinks")
def _(shown):
    constant, cosine = shown.runs
    assert constant.reached == cosine.reached and 10 * level(cosine, 0.03) < level(constant)
    assert readings(cosine, 100, 300).mean() == pytest.approx(readings(constant, 100, 300).mean(), rel=0.1)


@argues("Does κ still matter?")
def _(shown):
    standardized, orthonormal = shown.runs
    assert 30 * readings(orthonormal, 100, 300).mean() < readings(standardized, 100, 300).mean()
    assert level(standardized) == pytest.approx(level(orthonormal), rel=0.35)


@argues("As many weights as points")
def _(shown):
    raw, exact = shown.runs
    assert (
        exact.settles_by == 1
        and rss(exact) < 1e-12
        and 10 * raw.at(END).true_error < exact.at(END).true_error
    )
    left = raw.errors(END) / raw.errors(0)
    assert left[:4] == pytest.approx(1, abs=1e-3) and np.abs(left[-3:]).max() < 1e-3


@argues("Let it run")
def _(shown):
    samples = shown.runs[0].samples()
    best = samples.true_errors.argmin()
    assert (np.diff(samples.readings) <= 0).all() and 300 < samples.steps[best] < 1000
    assert samples.true_errors[-1] > 4 * samples.true_errors[best] < samples.true_errors[0]


@argues("A penalty on the weights")
def _(shown):
    (L, m, ridge), (before, after) = shown.quoted("question"), shown.quoted("answer")
    assert L / m == pytest.approx(before, rel=0.01) and 0.97 < after / ((L + ridge) / (m + ridge)) < 1


@argues("A free lunch?")
def _(shown):
    free, ridged = shown.runs
    assert 10 * ridged.settles_by < free.settles_by and rss(ridged) > 10 * rss(free)
    assert abs(ridged.weights(END)[2]) < abs(free.weights(END)[2]) / 5


@argues("A ridge against the clock")
def _(shown):
    free, ridged = (run.samples() for run in shown.runs)
    assert ridged.steps[-1] == free.steps[-1] and free.true_errors[-1] > 4 * ridged.true_errors[-1]
    assert ridged.true_errors[ridged.steps > 300] == pytest.approx(free.true_errors.min(), rel=0.2)


@argues("Noise or κ?")
def _(shown):
    def after(steps, **changes):
        return level(shown.other(tol=0, max_steps=steps, **changes))

    noisy, crawling = {"basis": "orthonormal", "batch_size": 4}, {"basis": "raw"}
    assert after(1000, alpha=0.02, **noisy) < after(1000, alpha=0.2, **noisy) / 5
    assert after(1000, alpha=0.05, **crawling) > after(1000, alpha=0.5, **crawling)


# Curvature that moves


@argues("Pass or fail")
def _(shown):
    raw, standardized = shown.runs
    assert raw.settles_by / standardized.settles_by > 1000 < kappa(raw) / kappa(standardized)


@argues("A perfect start")
def _(shown):
    (run,) = shown.runs
    first, last = run.at(0).curvature, run.at(END).curvature
    assert first.kappa == pytest.approx(1) and last.kappa > 2 and last.L < first.L and run.settles_by > 10


@argues("Newton's rule")
def _(shown):
    newton, descent = shown.quoted("answer")
    assert newton == 1 and descent > shown.quoted("question")[0]


@argues("Newton on pass or fail")
def _(shown):
    raw, standardized = (run.samples().readings for run in shown.runs)
    assert raw[:-1] == pytest.approx(standardized[:-1], rel=1e-4) and len(raw) == len(standardized)
    digits = -np.log10(raw[-3:])
    assert digits[1:] / digits[:-1] == pytest.approx(2, rel=0.15)


@argues("Without the Hessian")
def _(shown):
    descent, newton, lbfgs = (run.settles_by for run in shown.runs)
    assert lbfgs / newton < 5 and descent / lbfgs > 1000


@argues("A valley that bends")
def _(shown):
    (run,) = shown.runs
    bowl = race(type(shown.settings)(kappa=shown.quoted("text")[0], stop="loss"))[0]
    assert 200 <= bowl.finish().step < 600 < run.settles_by / 10 and kappa(run) > 30 * shown.quoted("text")[0]
    first, last = (run.at(step).bowl.directions[:, 0] for step in (0, END))
    assert abs(first @ last) < math.cos(math.radians(40))


@argues("Round the bend")
def _(shown):
    ball, lbfgs, newton = shown.runs
    assert 10 < newton.settles_by < lbfgs.settles_by < ball.settles_by / 10
    assert newton.reading(newton.reached - 4) > 100 * newton.reading(END)
    assert newton.reading(4) < 100 * newton.reading(8)


def hovers_at_the_edge(run):
    run.follow_curvature()
    drift, edge = run.drift(), 2 / run.alpha
    assert drift.L[0] < edge / 5 and drift.L.max() > edge
    assert np.median(drift.L[drift.steps > 150]) == pytest.approx(edge, rel=0.1)
    assert readings(run, 350, 400).mean() < readings(run, 150, 200).mean()


@argues("Training a whole network")
def _(shown):
    hovers_at_the_edge(shown.runs[0])
    assert (np.diff(readings(shown.runs[0], 100, 400)) > 0).any()


@argues("Backing away")
def _(shown):
    hovers_at_the_edge(shown.runs[0])
    assert shown.quoted("answer") == [2 / shown.runs[0].alpha]


@argues("Smaller starting weights")
def _(shown):
    end = shown.runs[0].at(END)
    sizes = end.layers.activations
    assert end.reading > 0.99 and end.layers.gradients.max() < 1e-4
    assert (sizes[-1] / sizes[0]) ** (1 / (len(sizes) - 1)) == pytest.approx(0.5, rel=0.15)


@argues("Normalization")
def _(shown):
    plain, normalized = shown.runs
    assert plain.reading(END) > 0.99 and normalized.reading(END) < 0.1
    sizes = normalized.at(END).layers.activations[1:]
    assert sizes.max() < 1.3 * sizes.min()
    usual = shown.other(basis="normalized", gain=1, max_steps=0).at(0).layers.activations
    assert normalized.at(0).layers.activations == pytest.approx(usual, rel=0.01)


@argues("Three ways to stack layers")
def _(shown):
    def growth(run):
        first, *later = (run.objective.curvature(run.weights(step)).L for step in (0, 100, 200, END))
        return max(later) / first

    for runs in (shown.runs, race(shown.settings.change(seed=6))):
        plain, normalized, residual = map(growth, runs)
        assert residual < 1.5 and min(plain, normalized) > 3
        assert all(run.reading(END) < 0.15 for run in runs)
    assert [number.entry.run for number in shown.slide.numbers] == shown.runs  # in their runs' colours


@argues("Far deeper")
def _(shown):
    assert shown.other(basis="normalized", alpha=0.01).reading(END) > 0.3
    plain, normalized, residual = (run.reading(END) for run in shown.runs)
    assert residual < 0.07 and 1.5 * residual < plain and normalized > 0.3
    for seed in (6, 7):  # it is not one seed's luck
        *stacks, residual = (run.reading(40) for run in race(shown.settings.change(seed=seed, max_steps=40)))
        assert 3 * residual < min(stacks)


@argues("To take home")
def _(shown):
    """Near the minimum of a loss that is not quadratic, the factor and the limit 2/L still hold."""
    logistic = type(shown.settings)(problem="logistic", basis="standardized", max_steps=300)
    lowest = race(logistic)[0].objective.at_minimum
    safe, unsafe = (race(logistic.change(alpha=times / lowest.L))[0] for times in (1.8, 2.2))
    assert safe.finish().status == "converged" != unsafe.finish().status
    assert safe.at(END).factors[-1] == pytest.approx(1 - 1.8, abs=0.02)


SCENES = [(name, index) for name in LECTURES for index in range(len(built_in(name).scenes))]


@pytest.mark.parametrize(("name", "index"), SCENES)
def test_the_argument_holds(name, index):
    shown = Shown(name, index)
    ARGUMENTS[shown.slide.title](shown)
    words = "".join(text_of(getattr(shown.slide, part)) for part in ("text", "question", "answer", "notes"))
    assert not re.search("[–…]|>\\d", words + "".join(number.text for number in shown.slide.numbers))


def test_each_scene_has_an_argument_of_its_own():
    assert sorted(ARGUMENTS) == sorted(built_in(name).scenes[index].title for name, index in SCENES)


@pytest.mark.parametrize("name", LECTURES)
def test_the_class_sees_no_number_that_was_typed_in(name):
    for scene in built_in(name).scenes:
        pieces = scene.text + scene.question + scene.answer
        words = " ".join(piece for piece in pieces if isinstance(piece, str))
        assert not re.search(r"\d", re.sub(r"[12]/[Lλα(√B]|1 − αλ|κ [−+] 1", "", words)), scene.title
