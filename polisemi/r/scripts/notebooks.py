"""The Python code of a script or a notebook. `recorder/notebook.R` does the same for R's."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from polisemi.interface.messages import arg, worded
from polisemi.storage.files import read_text

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_PIECE = re.compile(
    r"^(?P<indent>[\t >]*)(?P<fence>```+)[ \t]*\{(?P<engine>\w+)(?P<heading>[ ,].*)?\}[ \t]*\n"
    r"(?P<code>(?s:.*?))(?:^[\t >]*(?P=fence)+[ \t]*$|\Z)"
    r"|^[ \t]*\{\{< *include +[\"']?(?P<include>.*?)[\"']? *>\}\}[ \t]*$",
    re.M,
)
_OPTION = re.compile(r"\b(eval|error|child)\s*[=:]\s*(\"[^\"]*\"|'[^']*'|[^\s,)]+)")
_FLAGS = dict.fromkeys(("true", "t", "yes"), True) | dict.fromkeys(("false", "f", "no"), False)
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?P<target>[\w., ]+=\s*)?"
    r"(?:%(?P<name>\w+)\s*(?P<rest>.*)|[!?].*|[\w.]+\?+|(?:pip|conda) .*)"
)
_WRAPPERS = ("time", "timeit", "capture", "prun")  # the cell magics whose body is Python


@dataclass(frozen=True)
class Cell:
    """Code that runs as one piece. Blank lines before it give it the file's own line numbers."""

    file: str  # a path, or "cell 3"
    code: str
    may_fail: bool = False


def read_port(path: Path) -> list[Cell]:
    """Return the code that a port runs."""
    path = path.absolute()
    match path.suffix.lower():
        case ".py":
            try:
                return [Cell(str(path), decode_source(path.read_bytes()))]
            except SyntaxError, UnicodeError:
                raise ValueError(f"{path.name} is not valid UTF-8: save it as UTF-8") from None
        case ".ipynb":
            return _jupyter(path)
        case ".qmd" | ".rmd":
            return _markdown(path)
    raise ValueError(
        worded(t"{arg('against', ...)} takes a .py, .ipynb, .qmd or .Rmd file, got {path.name}")
    )


def _wrong_language(path: Path, language: str) -> ValueError:
    fix = worded(t"name the R script first, and its port as {arg('against', ...)}")
    return ValueError(worded(t"{path.name} has {language} code and no Python code: {fix}"))


def _jupyter(path: Path) -> list[Cell]:
    """Cells count from 1, with those of text."""
    text, cells = read_text(path, "utf-8"), []
    try:
        notebook = json.loads(text)
        about = notebook.get("metadata", {})
        language = about.get("kernelspec", {}).get("language")
        language = language or about.get("language_info", {}).get("name", "python")
        for number, cell in enumerate(notebook["cells"], 1):
            tags = cell.get("metadata", {}).get("tags", [])
            if cell["cell_type"] == "code" and "skip-execution" not in tags:
                code = "".join(cell["source"])
                cells.append((f"cell {number}", code, "raises-exception" in tags))
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise ValueError(f"{path.name} is not a notebook of Jupyter 4 or later") from None
    if not str(language).lower().startswith("python"):
        raise _wrong_language(path, language)
    return [Cell(name, _without_magics(code), fails) for name, code, fails in cells]


def _markdown(path: Path) -> list[Cell]:
    text = _text(path)
    engines = {(piece["engine"] or "").lower() for piece in _PIECE.finditer(text)}
    if "r" in engines and "python" not in engines:
        raise _wrong_language(path, "R")
    defaults = {"eval": True, "error": False}
    try:
        header = _FRONT_MATTER.match(text)
        # This loader builds only strings, and so passes over R's tags.
        settings = yaml.load(header[1], yaml.BaseLoader) if header else {}
    except yaml.YAMLError as error:
        raise ValueError(f"cannot read the header of {path.name}: {error}") from None
    for given in _within(settings, "execute"), _within(_within(settings, "knitr"), "opts_chunk"):
        defaults |= _flags(given)
    return list(_chunks((path,), defaults))


def _text(path: Path) -> str:
    return re.sub(r"\r\n?", "\n", read_text(path, "utf-8"))


def _within(settings: Any, key: str) -> Mapping[str, Any]:
    found = settings.get(key) if isinstance(settings, dict) else None
    return found if isinstance(found, dict) else {}


def _flags(options: Mapping[str, Any]) -> dict[str, bool]:
    found = {key: str(options.get(key)).lower() for key in ("eval", "error")}
    return {key: _FLAGS[value] for key, value in found.items() if value in _FLAGS}


def _chunks(paths: tuple[Path, ...], defaults: dict[str, bool]) -> Iterator[Cell]:
    """Yield the cells of the last of `paths`, each of which includes the next."""
    if (path := paths[-1]) in paths[:-1]:
        raise ValueError(f"{path.name} includes itself")
    text = _text(path)
    for piece in _PIECE.finditer(text):
        code = re.sub(f"(?m)^{piece['indent'] or ''}", "", piece["code"] or "")
        comments = takewhile(lambda line: line.startswith("#|"), code.split("\n"))
        own = [line for line in comments if not re.match(r"#\|\s*(?!eval|error|child)\S+:", line)]
        options = dict(_OPTION.findall("\n".join([piece["heading"] or "", *own])))
        flags, engine = defaults | _flags(options), (piece["engine"] or "").lower()
        child = options.get("child", "").strip("\"'") if flags["eval"] else ""
        if name := piece["include"] or child:
            yield from _chunks((*paths, (path.parent / name).resolve()), defaults)
        elif flags["eval"] and engine == "python":
            before = "\n" * text.count("\n", 0, piece.start("code"))
            yield Cell(str(path), before + _without_magics(code), flags["error"])
        elif flags["eval"] and engine == "r":
            for given in re.findall(r"(?m)^[^#\n]*opts_chunk\$set\(((?:[^()]|\([^()]*\))*)", code):
                defaults |= _flags(dict(_OPTION.findall(given)))


def _without_magics(code: str) -> str:
    """Turn IPython's syntax into Python. Only lines that Python refuses are touched."""
    lines = code.replace("\r\n", "\n").split("\n")
    for i, line in enumerate(lines):
        if magic := re.match(r"%%(\w+)", line):
            if magic[1] not in _WRAPPERS:
                return ""
            lines[i] = ""
        elif line.strip() and not line.startswith("#|"):
            break
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):  # which the port gives when it runs
                ast.parse(code := "\n".join(lines))
        except SyntaxError as error:
            i = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _MAGIC.fullmatch(lines[i].rstrip())):
                return code
            if lines[i].endswith("\\") and magic["name"] != "time" and i + 1 < len(lines):
                lines[i + 1] = f"{magic['indent']}!{lines[i + 1]}"
            lines[i] = f"{magic['indent']}{magic['target'] or ''}{_as_python(magic)}"
        else:
            return code


def _as_python(magic: re.Match[str]) -> str:
    """Return what a line's magic does to variables, folders or the environment."""
    rest = (magic["rest"] or "").strip()
    path = f"__import__('os').path.expanduser({rest.strip('\'"') or '~'!r})"
    match magic["name"], re.split(r"\s*=\s*|\s+", rest, maxsplit=1):
        case "time", _ if rest:
            return rest
        case "cd", _:
            return f"__import__('os').chdir({path})"
        case "run", _:
            return f"globals().update(__import__('runpy').run_path({path}, run_name='__main__'))"
        case "env", [key, value]:
            return f"__import__('os').environ.update({{{key!r}: {value!r}}})"
    return "None"
