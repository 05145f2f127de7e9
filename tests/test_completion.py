"""What an editor offers after `ps.`."""

from pathlib import Path

import jedi

import polisemi as ps


def test_editors_complete_the_names_that_load_on_first_use(tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    project = jedi.Project(Path(ps.__file__).parents[1])

    def script(code):
        text = f"import polisemi as ps\n{code}"
        return jedi.Script(text, project=project, environment=jedi.InterpreterEnvironment())

    assert {item.name for item in script("ps.").complete()} >= set(dir(ps)) >= set(ps.__all__)
    assert [item.name for item in script("ps.dfm_trim(x, min_termf").complete()] == [
        "min_termfreq="
    ]
    assert "with_docnames" in [item.name for item in script("ps.corpus('a').with_").complete()]
