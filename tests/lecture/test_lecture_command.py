"""`condtui lecture` with no terminal: its lists, notes, figures and handouts."""

import shlex
from html.parser import HTMLParser

import pytest
from lecture_kit import write

from condtui.tui.lecture.course import LECTURES

SCENES = """
text = "A bowl with κ = {kappa}. <script>alert(1)</script> & <b>so</b>"
formula = "</pre><img src=x>"
question = "How many steps?"
answer = "It takes {steps}, surprisingly."
notes = "Mind the tripod: {heavy-ball.steps}."
kappa = 100
method = "gd"
labels = ["</text><i>$x$"]
pinned = { kappa = 10, label = "<u>wide" }
panes = ["loss"]
digits = { "<s>count" = "steps" }

[[scene]]
title = "<h1>A table"
data = "tables/it's mine.csv"
basis = "raw"
panes = ["fit"]
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.lines, self.text = [], [], [], ""
        self.in_code = False
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)
        self.commands = [shlex.split(line)[1:] for line in self.lines]

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "code":
            self.in_code = True
            self.lines.append("")
        self.links += [value for name, value in attributes if name in ("src", "href", "xlink:href")]

    def handle_data(self, data):
        if self.lasttag != "style":
            self.text += data
        if self.in_code:
            self.lines[-1] += data


@pytest.fixture
def talk(tmp_path, monkeypatch):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "it's mine.csv").write_text("x,y\n1,2\n2,5\n4,6\n")
    monkeypatch.chdir(tmp_path)
    return write(tmp_path, SCENES)


def test_the_list_names_lectures_that_open(command):
    names = [line.split()[0] for line in command("lecture", "--list").out.splitlines()]
    assert names == list(LECTURES) and len(names) == 3
    checks = [command("lecture", name.upper(), "--check").out for name in names]
    assert all("no mistakes" in out for out in checks) and command("lecture", "--check").out == checks[0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nose", "Did you mean noise?"),
        ("talk", "Did you mean talk.toml?"),
        ("absent.toml --check", "cannot read"),
        ("--scene 17 --check", "from 1 to 16"),
        ("--no-answers", "Add --handout"),
        ("--check --handout a.html", "different jobs"),
        ("--handout talk.toml", "must end in .html"),
        ("--handout nowhere/a.html", "no such folder"),
        ("--scene 3 --figure a.svg", "has no picture"),
        ("noise --new", "Name the file"),
        ("", "no terminal"),
    ],
)
def test_a_bad_command_line(command, talk, words, cause):
    result = command("lecture", *words.split())
    assert result.status == 2 and cause in result.err


def test_the_starter_checks_and_is_never_written_over_a_file(command, tmp_path):
    path = tmp_path / "mine.toml"
    assert command("lecture", path, "--new").status == 0
    assert "4 scenes, no mistakes" in command("lecture", path, "--check").out
    assert "–" not in command("lecture", path, "--notes").out
    path.write_text("mine")
    assert command("lecture", path, "--new").status == 2 and path.read_text() == "mine"


def test_notes_are_printed_with_the_answer(command, talk):
    out = command("lecture", talk, "--notes").out
    assert "Answer  It takes 691" in out and "Notes   Mind the tripod: 93." in out


def test_a_handout_is_whole_and_its_text_stays_text(command, talk, tmp_path):
    assert command("lecture", talk, "--handout", "out.html").status == 0
    page = Page(tmp_path / "out.html")
    assert page.tags.count("svg") == 2 and page.tags.count("h1") == 1
    assert not {"script", "img", "link", "i", "u", "s"} & set(page.tags)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    for text in ("<script>alert(1)</script> & <b>so</b>", "</pre><img src=x>", "<s>count", "It takes 691"):
        assert text in page.text
    assert "tripod" not in page.source and str(tmp_path) not in page.source

    assert "<span>--kappa</span>" in page.source  # which a printed line never parts
    figure, own, grey, _, table = page.commands
    assert command(*figure).status == 0 and (tmp_path / "scene-1.svg").stat().st_size > 5000
    steps = [
        command("run", *words, "--json", "--figure", "a.svg").json["runs"][0]["steps"]
        for words in (own, grey, table)
    ]
    assert steps[:2] == [691, 69] and steps[2] > 1


def test_a_worksheet_leaves_the_reveals_out(command, talk, tmp_path):
    assert command("lecture", talk, "--handout", "out.html", "--no-answers").status == 0
    page = Page(tmp_path / "out.html")
    assert "stop: distance ≤ 1e-6" in page.text
    assert "How many steps?" in page.text and page.tags.count("svg") == 2
    assert not any(text in page.text for text in ("691", "700", "surprisingly", "<s>count", "tripod"))


def test_only_an_unedited_handout_is_replaced(command, tmp_path):
    talk, path = write(tmp_path, 'panes = []\ntext = "one"'), tmp_path / "out.html"
    assert command("lecture", talk, "--handout", path).status == 0
    assert command("lecture", talk, "--handout", path, "--no-answers").status == 0
    edited = path.read_text(encoding="utf-8").replace("Worksheet", "Homework")
    path.write_text(edited, encoding="utf-8")
    assert "not a handout as condtui wrote it" in command("lecture", talk, "--handout", path).err
    assert path.read_text(encoding="utf-8") == edited and "Homework" in edited
