"""Progress in a running notebook."""

import re

import nbclient
import nbformat


def test_a_real_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PLATFORM_DIRS", "1")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    work = """
import polisemi as ps
from polisemi.interface import progress
progress._PATIENCE = progress._DRAW_INTERVAL = -1
with progress.progress("<Work>", 4) as advance:
    for _ in range(4):
        advance(1)
"""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code) for code in (work, "ps.corpus('Tax less.')")]
    )
    updates = []

    class Watching(nbclient.NotebookClient):
        def process_message(self, msg, *place):
            if msg["msg_type"] == "update_display_data":
                updates.append(msg["content"]["data"]["text/html"])
            return super().process_message(msg, *place)

    Watching(notebook).execute()
    assert [re.findall(r'&lt;Work&gt; <progress value="(\d)"', html) for html in updates] == [
        *([str(done)] for done in range(1, 5)),
        [],
    ]
    assert [output["data"]["text/html"] for output in notebook.cells[0].outputs] == [""]
    assert ">Tax less.</td>" in notebook.cells[1].outputs[0]["data"]["text/html"]
