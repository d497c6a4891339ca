"""A report as blocks of text, and those blocks as 80 columns or as HTML."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

WIDTH = 80
_LABEL_WIDTH = 9


@dataclass(frozen=True)
class Passage:
    """Paragraphs that hang from a label."""

    label: str
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Tabulation:
    """The first column is flush left, and the others flush right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: int | None = None


# Each section is set off from the next by an empty line.
Section = Sequence[Passage | Tabulation]


def as_text(sections: Sequence[Section], spell: Callable[[str], str] = str) -> str:
    """`spell` may respell symbols, which has to come before the widths are measured."""
    page = io.StringIO()
    console = Console(
        file=page, width=WIDTH, height=25, color_system=None, force_jupyter=False, legacy_windows=False
    )
    for section in sections:
        for block in section:
            console.print(_hanging(block, spell) if isinstance(block, Passage) else _grid(block, spell))
        console.line()
    return "\n".join(line.rstrip() for line in page.getvalue().rstrip().split("\n"))


def _hanging(passage: Passage, spell: Callable[[str], str]) -> Table | Text:
    text = Text(spell("\n".join(passage.paragraphs)))
    if not passage.label:
        return text
    grid = Table.grid()
    grid.add_column(width=_LABEL_WIDTH)
    grid.add_column(overflow="fold")
    grid.add_row(passage.label, text)
    return grid


def _grid(table: Tabulation, spell: Callable[[str], str]) -> Padding:
    grid = Table.grid(padding=(0, 2))
    for index in range(len(table.header)):
        # Where there is no room for the counts, their headings wrap, and not the remedies' names.
        whole = " " not in table.header[index] if index else len(table.header) > 2
        grid.add_column(justify="right" if index else "left", overflow="fold", no_wrap=whole)
    for index, (name, *cells) in enumerate([table.header, *table.rows], -1):
        mark = "> " if index == table.marked else "  "
        grid.add_row(*(Text(spell(cell)) for cell in (mark + name, *cells)))
    return Padding(grid, 0, expand=False)


def as_html(sections: Sequence[Section]) -> str:
    """With no colours of its own, so that it suits a light notebook or a dark one."""
    blocks = [block for section in sections for block in section]
    body = "".join(_paragraphs(each) if isinstance(each, Passage) else _table(each) for each in blocks)
    # The classes keep Jupyter from reading dollar signs in users' names as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em">{body}</div>'


def _paragraphs(passage: Passage) -> str:
    label = f'<b style="flex:0 0 5em">{escape(passage.label)}</b>' if passage.label else ""
    text = "<br>".join(map(escape, passage.paragraphs))
    return f'<div style="display:flex;margin:.5em 0">{label}<div>{text}</div></div>'


def _table(table: Tabulation) -> str:
    def row(cells: Sequence[str], tag: str, style: str = "") -> str:
        sides = ["left", *["right"] * (len(cells) - 1)]
        inner = "".join(
            f'<{tag} style="text-align:{side};padding:.2em .8em">{escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr{style}>{inner}</tr>"

    bold = ' style="font-weight:bold"'
    rows = [row(cells, "td", bold if at == table.marked else "") for at, cells in enumerate(table.rows)]
    head = f"<thead>{row(table.header, 'th')}</thead>"
    return f'<table style="margin:.8em 0;font-size:inherit">{head}<tbody>{"".join(rows)}</tbody></table>'
