"""The look of plots, and saving them."""

import struct
from itertools import combinations
from unittest import mock
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import example, given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.plots import engine, palette, render, style

AWKWARD = [
    *("a.b[0]", '"q"', "it's", "back\\", 'a\\"b', "</script><b>", "<!--<script>", "&amp;", "$x$"),
    *("constructor", "__proto__", "Ελλάδα"),
]
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def bars(labels, title="title"):
    frame = pd.DataFrame({"label": labels, "value": 1})
    plot = style.chart(frame).mark_bar()
    return style.finish(
        plot.encode(
            x=alt.X("value:Q", title=title),
            y=style.rows("label", labels),
            tooltip=alt.Tooltip("value:Q", title=title),
            **style.categories("label", labels, title=title),
        )
    )


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("vision", VISION)
def test_colours_differ_for_colour_blind_readers(vision):
    rgb = np.array([list(bytes.fromhex(color[1:])) for color in palette.COLORS]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    xyz = (linear @ np.transpose(VISION[vision])).clip(0, 1) @ to_xyz.T / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 11
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab[: palette.DISTINCT], 2)) > 15


@pytest.mark.parametrize("mark", ["line", "point"])
@pytest.mark.parametrize("count", [2, 8, 25, 100])
def test_no_two_categories_look_alike(mark, count):
    channels = style.categories("topic", range(count), mark=mark).values()
    ranges = [map(str, channel.to_dict()["scale"]["range"]) for channel in channels]
    assert len(ranges) == 1 + (count > palette.DISTINCT)
    assert len(set(zip(*ranges, strict=True))) == count


def test_labels_stay_text(tmp_path):
    ps.save_plot(bars(AWKWARD, 'a\\"b\n[c].d'), tmp_path / "plot.svg")
    svg = (tmp_path / "plot.svg").read_text("utf-8")
    assert [label for label in AWKWARD if texts(svg).count(label) != 2] == []
    assert svg.count('aria-roledescription="bar"') == len(AWKWARD)


@settings(max_examples=20)
@given(st.text(max_size=6))
@example("form\ffeed")
@example("toString")
def test_any_label_and_title_is_drawn(text):
    svg = render.Drawing(bars([text, "another"], text)).svg
    assert "another" in texts(svg)
    assert svg.count('aria-roledescription="bar"') == 2


def test_a_label_cannot_end_the_script_of_a_notebook():
    html = bars(AWKWARD)._repr_mimebundle_()["text/html"]
    assert (html.count("</script"), html.count("<!--")) == (1, 0)


def test_many_rows_need_no_global_setting(tmp_path):
    frame = pd.DataFrame({"x": range(5001)})
    before = alt.theme.active, alt.data_transformers.active, dict(alt.data_transformers.options)
    ours = style.finish(style.chart(frame).mark_line().encode(x="x:Q"))
    assert [len(rows) for rows in ours.to_dict()["datasets"].values()] == [5001]
    ps.save_plot(alt.Chart(frame).mark_line().encode(x="x"), tmp_path / "theirs.svg")
    assert (alt.theme.active, alt.data_transformers.active, alt.data_transformers.options) == before


def test_a_png_has_the_resolution_asked_for(tmp_path):
    plot = bars(["Ελλάδα", "Россия"])
    ps.save_plot(plot, tmp_path / "plot.PNG", dpi=192)
    size = struct.unpack(">II", (tmp_path / "plot.PNG").read_bytes()[16:24])
    assert size == tuple(2 * side for side in render.size(render.Drawing(plot).svg))


def test_pdf(tmp_path):
    ps.save_plot(bars(["a"]), tmp_path / "plot.pdf")
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")


def test_scripts_that_a_picture_garbles_are_reported(tmp_path):
    ps.save_plot(plot := bars(["हिन्दी"]), tmp_path / "plot.svg")
    with pytest.warns(ps.PolisemiWarning, match="save as SVG or HTML"):
        ps.save_plot(plot, tmp_path / "plot.pdf")


@pytest.mark.parametrize(("other", "region"), [("ぜい", "JP"), ("세금", "KR"), ("税收", "SC")])
def test_only_a_picture_names_the_font_of_a_region(other, region):
    drawing = render.Drawing(bars(["税", other, "tax"]))
    nodes = ElementTree.fromstring(drawing.for_picture()).findall(".//{*}text")
    named = {node.text for node in nodes if f"CJK {region}" in node.get("font-family")}
    assert (named, "CJK" in drawing.svg + drawing.embeddable()) == ({"税", other}, False)


def test_letters_without_a_font_are_reported(tmp_path):
    box = render.picture("")
    with (
        mock.patch.object(render, "picture", lambda svg: svg if "é" in svg else box),
        pytest.warns(ps.PolisemiWarning, match='no font .* such as "税", so'),
    ):
        ps.save_plot(bars(["税", "é"]), tmp_path / "plot.png")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("plot.jpg", {}, 'end it in one of ".png"'),
        ("plot.png", {"dpi": 0}, "dpi must be between"),
        ("plot.png", {"dpi": 2400}, "pixels: lower dpi"),
    ],
)
def test_a_failure_leaves_the_old_file(tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        ps.save_plot(bars(list(map(str, range(40)))), tmp_path / name, **options)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["old"]


def test_a_mistake_added_to_a_plot_is_named(tmp_path):
    with pytest.raises(Exception, match="no parameter named 'titel'"):
        ps.save_plot(bars(["a"]).encode(x=alt.X("value:Q", titel="x")), tmp_path / "plot.svg")


@pytest.mark.parametrize(("caches", "bundled"), [("folder", 1), ("file", 2)])
def test_the_scripts_of_a_page_are_kept_where_they_can_be(tmp_path, monkeypatch, caches, bundled):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / caches))
    with mock.patch.object(vl_convert, "javascript_bundle", return_value="é\r\n") as bundle:
        assert [render.libraries.__wrapped__() for _ in range(2)] == ["é\r\n"] * 2
    assert bundle.call_count == bundled


def test_an_engine_that_starts_early_draws_the_same_and_may_fail():
    spec = {"mark": "text", "data": {"values": [{"a": "é"}]}, "encoding": {"text": {"field": "a"}}}
    expected = vl_convert.vegalite_to_svg(spec)
    with engine.started_early():
        with mock.patch.object(vl_convert, "vegalite_to_svg", None):  # so not in this process
            assert engine.in_javascript("vegalite_to_svg", spec) == expected
        with pytest.raises(ValueError, match="conversion failed"):
            engine.in_javascript("vegalite_to_svg", {"mark": "none"})
        assert engine.in_javascript("vegalite_to_svg", spec) == expected
