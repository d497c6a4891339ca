"""The size limits, but for those of tables. Input past one is refused at once."""

DEGREE = 30
POINTS = 10_000_000
LOGISTIC_POINTS = 1_000_000
BATCH_ROWS = 100_000
DIMENSION = 1000
DEPTH = 256
WIDTH = 128
TRAINED_WEIGHTS = 300_000  # depth × width²
GAIN = 1000
KAPPA = 1e30
STEPS = 10**18
RUNS = 200
# Rows × columns that a built-in problem keeps, as minibatches and the log loss need.
KEPT_VALUES = 100_000_000
FUNCTION_WEIGHTS = 1_000_000
# Of a loss with no formula for its Hessian, which is then taken by differences.
DIFFERENCED_WEIGHTS = 200
TRACE_VALUES = 200_000_000
# Scales, factors, noise and starts stay inside 1/MAGNITUDE to MAGNITUDE, so that no square overflows.
MAGNITUDE = 1e30

LECTURE_BYTES = 2_000_000
SCENES = 500
SCENE_TEXT = 2000  # characters
