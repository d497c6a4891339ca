"""`condtui verify`: recount the lesson."""

from dataclasses import asdict

import click

from condtui.core.explain.recount import recount
from condtui.core.text import exact, number
from condtui.tui.commands.options import json_flag
from condtui.tui.commands.output import aligned, say, say_json


@click.command()
@json_flag
def verify(as_json: bool) -> None:
    """Recount the lesson's numbers; exit 1 on a mismatch."""
    checks = recount()
    failed = sum(not check.ok for check in checks)
    if as_json:
        say_json({"ok": not failed, "checks": [{**asdict(check), "ok": check.ok} for check in checks]})
    else:
        rows = [["check", "expected", "computed", ""]]
        for check in checks:
            computed = (
                "none" if check.computed is None else number(check.computed, 11 if check.expected else 2)
            )
            expected = exact(check.expected) if check.expected else f"≤ {exact(check.within)}"
            rows.append([check.name, expected, computed, "ok" if check.ok else "MISMATCH"])
        say("\n".join(aligned(rows)))
        say(f"\n{failed} of {len(checks)} do not match." if failed else f"\nAll {len(checks)} match.")
    if failed:
        raise click.exceptions.Exit(1)
