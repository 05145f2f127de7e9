"""Reports and saved plots in headless Chromium. With POLISEMI_REQUIRE_BROWSER, none may skip."""

import os
import shutil

import pandas as pd
import pytest
from selenium import webdriver

import polisemi as ps
from polisemi.plots import report

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--"
FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking
    disable-component-update disable-sync window-size=1100,900"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (program and driver):
        stop = pytest.fail if os.environ.get("POLISEMI_REQUIRE_BROWSER") else pytest.skip
        stop("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # whom Chromium's sandbox refuses
    for flag in FLAGS.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        chromium.implicitly_wait(30)
        yield chromium


@pytest.fixture
def show(browser, tmp_path):
    """Open a page. Afterwards, it must have asked for no file and had no error or refusal."""

    def opened(save):
        save(tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        return browser

    yield opened
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []
    assert (browser.title != "run", found(browser, "img")) == (True, [])


def found(browser, selector, value="node.textContent"):
    script = f"return [...document.querySelectorAll(arguments[0])].map(node => {value})"
    return browser.execute_script(script, selector)


@pytest.fixture(scope="module")
def example():
    seeds = ps.dictionary({"economy": "tax*", "defense": "war", "faith": "god"})
    return ps.report_classification(ps.classify(ps.data_corpus_inaugural[-12:], seeds))


def test_every_part_of_the_report_is_drawn(show, example):
    page = show(example.save)
    titles = ["Topics", "Seeds", "Examples", "By Party", "Over time", "One document", "Methods"]
    assert found(page, "h2") == titles
    assert found(page, "nav a", "document.querySelector(node.hash + ' h2').textContent") == titles
    first = "node.firstChild.textContent"
    shares = [float(text[:-1]) for text in found(page, "#section-1 td.bar:has(i) span", first)]
    highs = [float(text.split("–")[1]) for text in found(page, "#section-1 small")]
    widths = found(page, "#section-1 td.bar i", "node.offsetWidth")
    scale = 160 / max(highs)  # pixels for a point, to a tenth of which the page rounds
    assert widths == pytest.approx([scale * share for share in shares], abs=scale / 10)
    assert found(page, ".trends polyline", "node.points.length") == [12] * 6  # with keywords
    assert min(found(page, ".trends circle", "node.getBBox().width")) > 0
    assert len(set(found(page, ".speech span", "getComputedStyle(node).backgroundColor"))) > 1

    last = page.find_elements("css selector", "#section-3 details")[-1]
    assert not last.find_element("tag name", "blockquote").is_displayed()
    last.find_element("tag name", "summary").click()
    assert last.find_element("tag name", "blockquote").is_displayed()


def test_the_report_fits_a_phone(show, example):
    page = show(example.save)
    metrics = {"width": 380, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    width = found(page, "html", "node.scrollWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == [380]


def test_no_chart_or_table_of_words_is_cut_off_on_a_phone(show):
    x = ps.dfm(ps.tokens(["tax war", "aid war"])).assign(party=["left", "right"])
    words = pd.DataFrame({"topic": ["a"], "share": [0.5], "words": "international, " * 9, "n": 1})
    plot = ps.textplot_frequency(x, groups="party").properties(width=400)
    page = show(report.page("", report.section("", report.chart(plot), report.table(words))).save)
    metrics = {"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    hidden = found(page, ".chart, .table", "node.scrollWidth - node.clientWidth")
    page.find_element("css selector", ".chart").click()
    enlarged = found(page, ".chart > svg", "node.clientWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert hidden == [0, 0]
    assert enlarged[0] > 800


def test_a_users_text_stays_text_in_the_report(show):
    frame = pd.DataFrame(
        {
            "doc_id": [MARKUP, "b"],
            "text": [f"Tax {MARKUP} rose. War came.", "War came."],
            f"by {MARKUP}": [MARKUP, "b"],
            MARKUP: pd.Categorical([MARKUP, "b"], ordered=True),
        }
    )
    result = ps.classify(ps.corpus(frame), ps.dictionary({MARKUP: "tax", "b": "war"}))
    page = show(ps.report_classification(result, by=f"by {MARKUP}", time=MARKUP).save)
    for selector in (".topic", "cite", "th", "td", "figcaption", ".speech b"):
        assert MARKUP in found(page, selector)
    assert found(page, "script") == []


def test_a_saved_plot_draws_itself_and_has_tooltips(show):
    x = ps.dfm(ps.as_tokens({"a": [MARKUP, MARKUP, "税"]}), tolower=False)
    page = show(lambda path: ps.save_plot(ps.textplot_frequency(x), path))
    bar = page.find_element("css selector", "[aria-roledescription=bar]")
    assert "税" in found(page, "text")
    webdriver.ActionChains(page).move_to_element(bar).perform()
    page.find_element("css selector", "#vg-tooltip-element.visible")
    assert found(page, "#vg-tooltip-element .value") == [MARKUP, "2"]


def test_a_chart_in_a_report_has_tooltips_without_scripts(show):
    plot = ps.textplot_frequency(ps.dfm(ps.as_tokens({"a": [MARKUP]})))
    page = show(report.page(MARKUP, report.section(MARKUP, report.chart(plot, MARKUP))).save)
    (tooltip,) = found(page, "[aria-roledescription=bar] > title")
    assert MARKUP in tooltip
    assert (page.title, found(page, "script")) == (MARKUP, [])
