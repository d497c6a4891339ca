"""Public tables against what pandas and numpy make of them."""

import json

import pytest
from table_kit import PUBLIC, needs_public_data, table_at


@needs_public_data
@pytest.mark.parametrize("index", range(6))
def test_awkward_tables_give_their_known_rows_and_fit(index):
    known = json.loads((PUBLIC / "more_tables" / "expected.json").read_text())[index]
    words = known["options"].replace("--", "").split()
    table = table_at(
        PUBLIC / "more_tables" / known["file"], **dict(zip(words[::2], words[1::2], strict=True))
    )
    assert (table.design.rows, table.model) == (known["rows"], known.get("model", "linear"))
    if table.model == "linear":
        assert (table.design.rank, table.design.rss) == (known["rank"], pytest.approx(known["rss"], rel=1e-9))
