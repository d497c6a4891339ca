"""What can be said about a run, beyond its count.

A study that may take long is a generator that yields its result so far, so that an app can show
the first of it at once and stay responsive. Its last value is the whole answer.
"""
