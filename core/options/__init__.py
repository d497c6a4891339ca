"""What an option is, and how its value is read. Problems and settings declare theirs with these."""

from condtui.core.options.option import Option, OptionValues, by_key, round_values, spell

__all__ = ["Option", "OptionValues", "by_key", "round_values", "spell"]
