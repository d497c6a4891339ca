"""Every size limit. Input past one is refused at once."""

DEGREE = 30
POINTS = 10_000_000
DIMENSION = 1000
DEPTH = 256
WIDTH = 128
KAPPA = 1e30
STEPS = 10**18
TRACE_VALUES = 200_000_000
# Scales, factors, noise and starts stay inside 1/MAGNITUDE to MAGNITUDE, so that no square overflows.
MAGNITUDE = 1e30
