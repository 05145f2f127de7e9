"""Run mypy on the examples in the README and the manual. Arguments go to mypy."""

import doctest
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def script(page: str) -> str:
    """Return a page's examples as a program, with each statement on the line that it had."""
    code = ""
    for block in re.finditer(r"(?<=```pycon\n).*?(?=```)", page, re.DOTALL):
        first = page.count("\n", 0, block.start())
        for example in doctest.DocTestParser().get_examples(block[0]):
            code += "\n" * (first + example.lineno - code.count("\n")) + example.source
    # To a type checker a result in partitions is the pandas table that it stands for.
    return re.sub(r".*\.to_dask\(\).*", r"\g<0>  # type: ignore[operator]", code)


with tempfile.TemporaryDirectory() as folder:
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        name = f"{path.stem.replace('-', '_')}_md.py"
        Path(folder, name).write_text(script(path.read_text("utf-8")), "utf-8")
    command = [
        sys.executable,
        "-m",
        "mypy",
        *sys.argv[1:],
        folder,
        "tests/interface/typed_calls.py",
    ]
    sys.exit(subprocess.run(command, cwd=ROOT).returncode)
