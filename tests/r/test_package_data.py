import shutil
from pathlib import Path

import pytest

import polisemi as ps

INSTALLED = Path(__file__).with_name("r_files") / "installed"
TEXTS = ps.corpus({"a": "Tax less."})


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "budgets" / "data").mkdir(parents=True)
    (folder.parent / "DESCRIPTION").touch()
    ps.write_rdata({"data_corpus_budget": TEXTS}, folder / "data_corpus_budget.rda")
    ps.write_rdata({"blog.words": ["tax"], "blog.year": 1990}, folder / "blog.RData")
    return folder.parent


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_a_source_package(source, packing, monkeypatch):
    monkeypatch.chdir(source.parent)
    package = (
        Path(shutil.make_archive("b_1.0", packing, ".", "budgets")).name if packing else "budgets"
    )
    assert ps.r_data("data_corpus_budget", package) == TEXTS
    assert ps.r_data("blog.year", package) == 1990
    with pytest.raises(ValueError, match=r'did you mean "blog\.words"'):
        ps.r_data("blog.word", package)


def test_a_plain_folder_of_files(source):
    assert ps.r_data("data_corpus_budget", source / "data") == TEXTS


@pytest.mark.parametrize("packing", ["gzip", "bzip2", "xz"])
def test_an_installed_package(packing):
    assert ps.r_data("words", INSTALLED / packing) == ["tax", "war"] * 50
    assert ps.r_data("year", INSTALLED / packing) == 1990


def test_a_cut_archive_is_refused(source, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "b", "gztar", tmp_path, "budgets"))
    archive.write_bytes(archive.read_bytes()[:-200])
    with pytest.raises(ValueError, match="not a whole"):
        ps.r_data("blog.year", archive)


@pytest.mark.parametrize(
    ("name", "package"),
    [("data_corpus_irishbudget2010", "quanteda.textmodels"), ("gadarian", "stm")],
)
def test_asking_for_example_data_tells_how_to_load_it(name, package):
    with pytest.raises(
        AttributeError, match=rf'r_data\("{name}", "{package}"\).*folder or archive'
    ):
        getattr(ps, name)


def test_one_data_file_is_sent_to_its_reader(source):
    with pytest.raises(ValueError, match="read_rdata"):
        ps.r_data("blog.year", source / "data" / "blog.RData")
