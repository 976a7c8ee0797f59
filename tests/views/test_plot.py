import sys
from xml.etree import ElementTree

import matplotlib
import pytest

import shortlex
from shortlex._views.plot import census_plot, plot_format

CENSUS = shortlex.Census((1, 3, 12, 6), True, ())
SVG = "{http://www.w3.org/2000/svg}"


def drawn(census, title):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        return ElementTree.fromstring(census_plot(census, title, "svg"))


def test_the_bars_are_the_counts():
    paths = drawn(CENSUS, "four").iter(SVG + "path")
    bars = [path.get("d").split() for path in paths if "#4263d8" in path.get("style", "")]
    heights = [float(bar[2]) - float(bar[8]) for bar in bars[:4]]
    assert [height / heights[0] for height in heights] == pytest.approx(CENSUS.counts, rel=1e-3)


def test_a_name_is_never_read_as_mathematics():
    cut_short = shortlex.Census((1, 2), False, ())
    lines = [text.text for text in drawn(cut_short, "$\\frac$ <b>\x1b 魔板").iter(SVG + "text")]
    assert lines[-2:] == ["$\\frac$ <b>\\x1b 魔板", "3 boards, the first layers only"]


@pytest.mark.parametrize(("name", "opening"), [("a.PNG", b"\x89PNG"), ("b.c.pdf", b"%PDF")])
def test_the_ending_picks_the_format(name, opening):
    assert census_plot(CENSUS, "four", plot_format(name)).startswith(opening)


def test_another_ending_is_refused():
    with pytest.raises(shortlex.InputError, match=r"\.png, \.svg or \.pdf"):
        plot_format("census.txt")


def test_without_matplotlib_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(shortlex.InputError, match="pip install matplotlib"):
        plot_format("census.png")
