"""The valley, loss and directions panes."""

import gc
import re
import weakref
from dataclasses import replace

import numpy as np
import pytest
from painting import LOOKS, frame_of, is_braille, marks, painted, pane_text

from condtui.core.runs import END
from condtui.tui.plots.description import Curve, Guide, Marker, Plot, Role, Room, Shading, Trail
from condtui.tui.plots.palette import ink
from condtui.tui.views.views import describe

RACES = [
    {},
    {"method": ["gd", "heavy-ball", "nesterov"]},
    {"basis": ["raw"], "alpha": "0.5/L,1/L,2.02/L"},
    {"alpha": "50/L"},
    {"degree": 9},
    {"degree": 1, "stop": "distance"},
    {"degree": 0},
    {"tol": 0, "max_steps": 300},
    {"max_steps": 0},
    {"ridge": "0,0.01,0.1", "stop": "weights"},
    {"basis": ["standardized"], "batch_size": "1,8", "alpha": "0.1", "max_steps": 3000},
    {"problem": "bowl", "kappa": 1, "beta": "0.9", "alpha": "1/L"},
    {"problem": "bowl", "angle": 45, "method": ["gd", "jacobi", "adam"], "alpha": "0.05", "max_steps": 500},
    {"problem": "bowl", "kappa": 1e9, "dim": 40},
    {"problem": "bowl", "start": "0,0"},
    {"problem": "bowl", "start": "1,0"},
    {"problem": "rosenbrock", "method": ["gd", "newton"], "alpha": "0.001", "max_steps": 2000},
    {"problem": "rosenbrock", "method": ["gd"], "alpha": "1"},
    {"problem": "logistic", "alpha": "1/L", "max_steps": 400},
    {"problem": "logistic", "points": 4, "max_steps": 200},
    {"problem": "network"},
]


def unlabelled(plot):
    def blanked(mark):
        return mark._replace(label="") if isinstance(mark, tuple) else replace(mark, label="")

    def strip(some):
        return tuple(blanked(mark) if getattr(mark, "label", "") else mark for mark in some)

    return plot._replace(still=strip(plot.still), moving=strip(plot.moving), corner=())


@pytest.mark.parametrize("options", RACES, ids=str)
def test_no_text_lands_on_text_or_on_a_curve(options):
    random, finished = np.random.default_rng(len(str(options))), frame_of(**options)
    for _ in range(10):
        room = Room(int(random.integers(14, 170)), int(random.integers(5, 40)))
        step = int((finished.step + 2) ** random.uniform(0, 1.2)) - 1
        frame = replace(finished, step=min(step, finished.step), log_steps=random.choice([None, True, False]))
        look = LOOKS[random.integers(len(LOOKS) - 1)]
        assert pane_text("directions", frame, room, LOOKS[-1]).isascii()
        for pane in ("loss", "valley"):
            assert pane_text(pane, frame, room, LOOKS[-1]).isascii()
            pictures = describe(pane, frame, room)
            for plot in (picture for picture in pictures if isinstance(picture, Plot)):
                each = room.shared(len(pictures))
                labelled, bare = (painted([it], each, look).canvas for it in (plot, unlabelled(plot)))
                written = labelled.codes[1:] != bare.codes[1:]
                assert not (
                    written & (is_braille(bare.codes[1:]) | np.isin(bare.codes[1:], SYMBOL_CODES))
                ).any()
                # What was written is whole labels, and nothing else.
                rest = np.where(written, labelled.codes[1:], ord(" "))
                text = "\n".join("".join(map(chr, row)) for row in rest)
                labels = [mark.label for mark in marks(plot, Marker | Guide)] + [
                    it.text for it in plot.corner
                ]
                for label in sorted(filter(None, labels), key=len, reverse=True):
                    text = re.sub(rf"(?<!\S){re.escape(label)}(?!\S)", "", text)
                assert not text.split(), labelled.text()
                assert not re.search(r"\w tolerance|tolerance [a-zα]", labelled.text())


SYMBOL_CODES = [ord(symbol) for symbol in "●■▲◆▼○□△+"]


def drawn_aspect(plot, room):
    """How many times as long as tall a contour around the minimum is on the screen."""
    (shading,), cross = marks(plot, Shading), next(mark for mark in marks(plot, Marker) if mark.symbol == "+")
    across, up = (plot.x.high - plot.x.low) / room.width, (plot.y.high - plot.y.low) / (2 * room.height - 2)
    far = np.geomspace(1e-3, 1e4, 5000)
    along = shading.levels(cross.x + far * across, cross.y + 0 * far)
    athwart = shading.levels(cross.x + 0 * far, cross.y + far * up)
    return np.interp(0.5, along, far) / np.interp(0.5, athwart, far)


@pytest.mark.parametrize("room", [Room(54, 10), Room(86, 16), Room(165, 24)])
def test_the_first_screen_has_a_trench_an_oval_and_a_round_bowl(room):
    frame = frame_of(213)
    plots = describe("valley", frame, room)
    assert room.columns(3) == 3
    trench, oval, bowl = (drawn_aspect(plot, room.shared(3)) for plot in plots)
    assert trench > 10 and 2 < oval < 5 and bowl == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("room", [Room(95, 23), Room(175, 25)])
def test_a_large_valley_has_the_shape_of_its_kappa_or_says_how_it_is_stretched(room):
    plots = describe("valley", frame_of(213), room)
    for plot, kappa in zip(plots, (504.54, 60.813, 1), strict=True):
        said = re.search(r"(height|width) stretched ×(\d+)", painted([plot], room.shared(3)).canvas.text())
        stretch = int(said[2]) ** (1 if said[1] == "height" else -1) if said else 1
        assert drawn_aspect(plot, room.shared(3)) * stretch == pytest.approx(kappa**0.5, rel=0.01)


@pytest.mark.parametrize("room", [Room(54, 10), Room(86, 16), Room(165, 12)])
def test_of_valleys_side_by_side_a_greater_kappa_always_looks_thinner(room):
    for kappa in (1.5, 4, 10, 40, 100, 400, 3000):
        frame = frame_of(
            0, problem="fit", basis=["raw", "standardized", "orthonormal", "custom"], kappa=kappa
        )
        aspects = [drawn_aspect(plot, room.shared(4)) for plot in describe("valley", frame, room)]
        kappas = [entry.run.objective.at_minimum.kappa for entry in frame.entries]
        assert list(np.argsort(aspects)) == list(np.argsort(kappas))


def test_dragging_kappa_narrows_its_own_valley_at_every_stop_and_leaves_the_others_alone():
    room, others, aspects = Room(86, 16), set(), []
    for kappa in (1, 2, 5, 20, 50, 100, 200, 500, 1000, 1e4, 1e6):
        frame = frame_of(0, problem="fit", basis=["raw", "standardized", "custom"], kappa=kappa)
        *fixed, dragged = describe("valley", frame, room)
        others.add(tuple((plot.x, plot.y) for plot in fixed))
        aspects.append(drawn_aspect(dragged, room.shared(3)))
    assert len(others) == 1 and aspects[0] == pytest.approx(1, rel=0.01) and min(np.diff(aspects)) > 0


def test_a_bounce_is_a_zigzag_of_true_steps_and_a_crawl_is_straight():
    def trail(alpha):
        frame = frame_of(problem="bowl", kappa=100, method=["gd"], alpha=alpha)
        return marks(describe("valley", frame, Room(40, 14))[0], Trail)[0]

    bounce, crawl = trail("0.0198"), trail("1/L")
    assert bounce.x == pytest.approx((1 - 0.0198) ** bounce.steps)
    assert bounce.y == pytest.approx((1 - 1.98) ** bounce.steps)
    assert 6 < len(bounce.y) < 30 and (bounce.y[:-2] * bounce.y[1:-1] < 0).all()
    assert abs(crawl.y[1:]).max() < 1e-15 and (np.diff(crawl.x) < 0).all()


def test_a_zigzag_that_skips_bounces_says_so():
    assert "zigzag simplified" in pane_text("valley", frame_of(213), (95, 23))
    assert "zigzag" not in pane_text("valley", frame_of(1), (95, 23))
    assert "zigzag" not in pane_text("valley", frame_of(213, alpha="1/L"), (95, 23))


def test_small_valleys_have_their_whole_names_and_few_other_words():
    bases = ["raw", "centered", "standardized", "orthonormal"]
    text = pane_text("valley", frame_of(213, basis=bases), (56, 10))
    assert re.findall("[a-z]+", text) == [*bases, "min"]


@pytest.mark.parametrize("step", [0, 213, 900])
def test_the_tolerance_is_named_on_its_line(step):
    frame = frame_of(step, basis=["raw", "centered", "standardized", "orthonormal"])
    lines = pane_text("loss", frame, (56, 9)).splitlines()
    named, ruled = (next(y for y, line in enumerate(lines) if it in line) for it in ("tolerance", "1e-6"))
    assert named == ruled


def test_a_run_that_blows_up_beside_slow_ones_makes_the_step_axis_logarithmic():
    assert frame_of(basis="raw", alpha="0.5/L,1/L,2.02/L").logarithmic
    assert not frame_of(basis="raw", alpha="0.5/L,1/L").logarithmic


def test_runs_on_one_surface_share_a_valley():
    frame = frame_of(30, basis=["raw", "standardized"], method=["gd", "heavy-ball"])
    plots = describe("valley", frame, Room(100, 16))
    assert [len(marks(plot, Trail)) for plot in plots] == [2, 2]
    canvas = painted(plots, (100, 16)).canvas
    assert set(canvas.front[is_braille(canvas.codes)]) == {ink(entry.colour) for entry in frame.entries}


@pytest.mark.parametrize(
    ("options", "floor"),
    [
        ({"problem": "bowl", "angle": 45}, lambda x: x),
        ({"problem": "rosenbrock", "method": ["newton"]}, np.square),
    ],
)
def test_two_weights_are_drawn_in_their_own_coordinates(options, floor):
    (plot,) = describe("valley", frame_of(**options), Room(60, 24))
    y = np.linspace(-2, 2, 401)
    for x in (-0.5, 0.2, 0.9):
        assert y[marks(plot, Shading)[0].levels(x + 0 * y, y).argmin()] == pytest.approx(floor(x), abs=0.1)


@pytest.mark.parametrize(
    "options",
    [
        {"problem": "bowl", "angle": 30},
        {"basis": ["standardized"]},
        {"problem": "rosenbrock", "method": ["newton"]},
    ],
)
@pytest.mark.parametrize("room", [Room(40, 14), Room(70, 24)])
def test_the_ball_lands_under_a_click(options, room):
    changes = painted(describe("valley", frame_of(0, **options), room), room).pick(25, 6)
    canvas = painted(describe("valley", frame_of(0, **options, **changes), room), room).canvas
    assert canvas.codes[6, 25] == ord("█")


def test_the_slowest_valley_closes_in_and_shows_the_whole_way_at_the_end():
    assert [pane_text("valley", frame_of(step)).count("zoom ×10 ") for step in (100, END)] == [0, 0]
    assert pane_text("valley", frame_of(1000)).count("zoom ×10") == 1


def test_noise_settles_on_the_forecast_floor_and_shows_as_a_cloud():
    frame = frame_of(basis=["standardized"], batch_size=8, alpha="0.1")
    (plot,) = describe("loss", frame, Room(80, 16))
    floor = next(guide for guide in marks(plot, Guide) if "noise floor" in guide.label)
    assert floor.value == pytest.approx(1.809e-5 / 1.1219, rel=1e-3)
    (curve,) = marks(plot, Curve)
    assert curve.y[curve.x > 2000].mean() == pytest.approx(floor.value, rel=0.2)
    for step, room in [(0, (80, 16)), (0, (27, 18)), (3000, (27, 18)), (frame.step, (27, 18))]:
        text = pane_text("loss", replace(frame, step=step), room)
        assert "noise floor" in text and "running mean" in text
    (valley,) = describe("valley", frame, Room(80, 16))
    (trail,) = marks(valley, Trail)
    assert np.ptp(trail.y[trail.steps > trail.cloud_from]) > (valley.y.high - valley.y.low) / 5


def test_runs_that_never_arrive_do_not_squeeze_the_others():
    frame = frame_of(basis=["standardized"], alpha="1/L,2.0001/L", batch_size="all")
    assert frame.entries[1].run.reached > 50_000
    (plot,) = describe("loss", frame, Room(80, 16))
    assert plot.x.high < 5 * 272 and plot.y.high <= 100
    assert "diverges" in pane_text("loss", frame)


@pytest.mark.parametrize(
    ("options", "logarithmic"), [({}, False), ({"degree": 3}, True), ({"degree": 3, "basis": ["raw"]}, False)]
)
def test_the_step_axis_turns_logarithmic_when_runs_are_far_apart(options, logarithmic):
    frame = frame_of(**options)
    assert ("steps, log scale" in pane_text("loss", frame)) == frame.logarithmic == logarithmic
    assert ("steps, log scale" in pane_text("loss", replace(frame, log_steps=not logarithmic))) != logarithmic


def test_a_logarithmic_step_axis_ends_on_the_first_decade_that_holds_every_run():
    def end(**options):
        return describe("loss", replace(frame_of(**options), log_steps=True), Room(80, 16))[0].x.high

    assert [end(problem="fit", kappa=kappa) for kappa in (1000, 2000, 3000)] == [1e4, 1e4, 1e5]
    assert [end(tol=0, max_steps=steps) for steps in (0, 100, 101)] == [10, 100, 1000]


@pytest.mark.parametrize("pane", ["loss", "valley"])
def test_a_pinned_run_is_grey_and_whole(pane):
    frame = frame_of(0, basis=["raw"], alpha="1/L")
    pinned = frame_of(basis=["raw"]).followed._replace(pinned=True)
    room = Room(80, 16)
    canvas = painted(describe(pane, replace(frame, entries=(*frame.entries, pinned)), room), room).canvas
    dots = is_braille(canvas.codes)
    assert dots.sum() > 30 and set(canvas.front[dots]) == {ink(Role.MUTED)}


@pytest.mark.parametrize("options", [RACES[0], RACES[2], RACES[10]], ids=str)
@pytest.mark.parametrize("step", [0, END])
def test_hidden_answers_leave_no_count_or_outcome(options, step):
    frame = frame_of(step, hide_answers=True, **options)
    assert not re.search(r"\d", pane_text("loss", frame).splitlines()[-1])
    for pane in ("loss", "valley", "directions"):
        text = pane_text(pane, frame)
        assert not re.search("κ|λ|floor|diverges|stalls|bounces|crawls|1742|147|2237", text), text


def test_the_directions_are_those_of_the_present_step():
    lines = pane_text("directions", frame_of(10, problem="bowl", kappa=100, method=["gd"])).splitlines()
    steep, flat = (line for line in lines if "λ" in line)
    error = f"{(99 / 101) ** 10 / 2**0.5:.2f}"
    assert re.search(rf"steep +λ 100 .* {error} +bounces +× −0.98", steep)
    assert re.search(rf"flat +λ 1 .* {error} +crawls +× 0.98", flat)
    rosenbrock = frame_of(0, problem="rosenbrock", method=["newton"])
    steepest = np.linalg.eigvalsh([[1330, 480], [480, 200]])[-1]
    assert f"λ {round(steepest, -1):.0f}" in pane_text("directions", rosenbrock)
    assert "λ 1000" in pane_text("directions", frame_of(problem="rosenbrock", method=["newton"]))


@pytest.mark.parametrize("pane", ["loss", "valley", "directions"])
@pytest.mark.parametrize("blurred", [False, True])
def test_frame_after_frame_looks_as_if_each_were_drawn_afresh(pane, blurred):
    finished, room = replace(frame_of(), blurred=blurred), Room(70, 14)
    painter = painted([], room)
    for step in [*range(40), *range(140, 150), 900, 901, 1742, 3]:
        pictures = describe(pane, replace(finished, step=step), room)
        painter.paint(pictures)
        assert np.array_equal(painter.canvas.planes, painted(pictures, room).canvas.planes)


def test_at_speed_the_ball_rolls_along_its_zigzag_and_does_not_flicker():
    finished, room = replace(frame_of(), blurred=True), Room(54, 10)
    balls = [describe("valley", replace(finished, step=step), room)[0].moving[0] for step in range(2, 400)]
    heights = np.array([ball.y for ball in balls])
    assert np.abs(np.diff(heights)).max() < np.ptp(heights) / 10
    assert (heights[:-1] * heights[1:] < 0).sum() >= 4


@pytest.mark.parametrize("pane", ["loss", "valley"])
def test_before_a_guess_a_run_that_will_diverge_looks_like_one_that_will_not(pane):
    safe, unsafe = (frame_of(0, hide_answers=True, basis=["raw"], alpha=it) for it in ("1.9/L", "2.1/L"))
    first, second = (describe(pane, frame, Room(60, 14))[0] for frame in (safe, unsafe))
    assert first.y == second.y
    assert "raw" in pane_text(pane, unsafe)


def test_the_panes_let_go_of_runs_that_are_no_longer_shown():
    alive, room = [], Room(60, 14)
    painters = {pane: painted([], room) for pane in ("loss", "valley", "directions")}
    for kappa in range(2, 14):
        frame = frame_of(problem="bowl", kappa=kappa, method=["gd"])
        alive.append(weakref.ref(frame.followed.run))
        for pane, painter in painters.items():
            painter.paint(describe(pane, frame, room))
    gc.collect()
    assert sum(run() is not None for run in alive) <= 2


def test_newtons_last_step_is_drawn_as_its_steepest():
    frame = frame_of(problem="logistic", basis=["raw"], method=["newton"], tol=1e-12)
    (curve,) = marks(describe("loss", frame, Room(80, 16))[0], Curve)
    assert np.diff(np.log(curve.y)).argmin() == len(curve.y) - 2


def test_valleys_of_one_kappa_are_drawn_in_one_shape():
    frame, scaled = (frame_of(kappa=25, method="gd", scale=scale) for scale in (1, 1000))
    frame = replace(frame, entries=(*frame.entries, scaled.followed._replace(pinned=True)))
    room = Room(118, 16)
    first, second = (drawn_aspect(plot, room.shared(2)) for plot in describe("valley", frame, room))
    assert first == pytest.approx(second, rel=0.01)
