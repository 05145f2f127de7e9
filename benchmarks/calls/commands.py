"""The commands, each in a process of its own, so that its start-up counts."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd

import polisemi as ps
from benchmarks.calls import Call
from benchmarks.corpora import INPUTS

_SOME_INPUTS = ("short", "un", "un10")


def command_line(text: str, **values: Any) -> list[str]:
    """Return the words of a command, with the values filled in."""
    return [sys.executable, "-m", "polisemi", *(word.format(**values) for word in text.split())]


def r_classify_line(model: str, **values: Any) -> list[Any]:
    script = Path(__file__).parents[1] / "jobs" / "classify.R"
    paths = [values[name] for name in ("tenth", "seeds", "out")]
    return ["Rscript", script, *paths, model, values["lang"], values["cut"]]


def command_values(folder: Path, lang: str, speeches: pd.DataFrame) -> dict[str, Any]:
    """Write a tenth of the speeches, and return what the commands' words refer to."""
    speeches.to_parquet(tenth := folder / "command-tenth.parquet", index=False)
    paths = {"all": folder / "speeches.parquet", "tenth": tenth, "seeds": folder / "seeds.yml"}
    cut = 1 if folder.name == "short" else 10
    return paths | {"out": folder / "command-results", "lang": lang, "cut": cut}


def command_results(folder: Path, result: Any, model: Any) -> dict[str, Path]:
    """Write the inputs of the commands that start from an earlier result."""
    names = {"topics": "topics.csv", "model": "model.rds"}
    paths = {name: folder / f"command-{file}" for name, file in names.items()}
    ps.write_table(result.topics.assign(label=result.topics.topic.shift()), paths["topics"])
    ps.write_rds(model, paths["model"])
    return paths


def topics_written(values: dict[str, Any]) -> Any:
    """Return the topics that a command wrote as numbers, to compare both sides."""
    table = pd.read_csv(values["out"] / "topics.csv", usecols=["topic"])
    return pd.factorize(table.topic, sort=True)[0]


OBJECTS = {
    "command_inputs": "command_values(folder, lang, tenth(frame))",
    "command_outputs": "command_inputs | command_results(folder, plot_result, plot_lda)",
}


def _command(text: str, values: str = "command_inputs", **options: Any) -> Call:
    options.setdefault("inputs", _SOME_INPUTS)
    code = f'run(*command_line("{text}", **{values}))'
    return Call(code, label=f"polisemi {text.split()[0]}", **options)


def _beside_script(model: str, more: str = "", **options: Any) -> Call:
    text = (
        f"classify {{tenth}} {_SEEDED} --exhaustive --model {model} --min-termfreq {{cut}} {more}"
    )
    compared = "**command_inputs)) or topics_written(command_inputs)"
    return Call(
        f'run(*command_line("{text}", {compared}',
        peer=f'R: run(*r_classify_line("{model}", {compared}',
        **{"label": f"polisemi classify --model {model}"} | options,
    )


_TEXTS = "--language {lang} --out {out}"
_SEEDED = f"--dictionary {{seeds}} {_TEXTS}"

CALLS = [
    Call(
        f'run(*command_line("classify {{all}} {_SEEDED}", **command_inputs))',
        label="polisemi classify",
    ),
    _beside_script("newsmap", inputs=tuple(name for name in INPUTS if name != "ja")),
    # The command cuts Japanese seeds into words, and dictionary_tokenize() cuts a few otherwise.
    _beside_script(
        "newsmap",
        inputs=("ja",),
        agrees=False,
        label="polisemi classify --model newsmap --language ja",
    ),
    _beside_script("seededlda", "--max-iter 100 --seed 1", inputs=_SOME_INPUTS),
    _command(f"seeds {{tenth}} {_SEEDED}"),
    _command(f"topics {{tenth}} {_TEXTS} --max-iter 100 --seed 1"),
    _command(f"lattice {{tenth}} {_TEXTS} --top 10"),
    _command(f"scale {{tenth}} {_TEXTS}"),
    _command("evaluate {topics} --labels label --seed 1 --out {out}", values="command_outputs"),
    _command("label {model} --codebook {seeds} --out {out}", values="command_outputs"),
    _command("sample {topics} --seed 1 --out {out}", values="command_outputs"),
    _command("shares {topics} --by year --out {out}", values="command_outputs"),
    _command("spectrum {topics} --out {out}", values="command_outputs"),
    _command("verify {model} --seed 1 --rng gcc", values="command_outputs"),
    _command("doctor", inputs=("short",)),
]
