"""The size limits of tables. Input past one is refused at once."""

TERMS = 1000  # the fit's columns, counting each power and each indicator
COLUMNS = 20_000  # in the file, used or not
LINE_CHARACTERS = 1_000_000
WORKBOOK_BYTES = 200_000_000
LABELS = 50  # of a text column that is coded, and of a target's classes
# Values and their powers, once in the units asked for, stay inside 1/MAGNITUDE to MAGNITUDE.
MAGNITUDE = 1e45
# Before the units, they need only stay clear of the ends of a float.
STORED_MAGNITUDE = 1e150

# Least squares on all the rows streams them, so it takes any number. These two count rows × terms.
REFINED_VALUES = 1_000_000  # up to here the rows are kept anyway, so that the coefficients can be refined
KEPT_VALUES = 100_000_000  # for a logistic fit or minibatches, which need every row
LOGISTIC_WEIGHTS = 3000  # terms × classes, since the Hessian has the square of that
