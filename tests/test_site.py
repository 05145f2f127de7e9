"""The manual's site. Building it, which checks the links, is a step of .ci/run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_navigation_has_every_page():
    listed = re.findall(r": (\S+\.md)$", (ROOT / "mkdocs.yml").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))
