"""Making each recorded call again, and judging its result."""

import contextlib
import io
import re
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from polisemi.interface.messages import quietly
from polisemi.interface.progress import progress
from polisemi.interface.sealed import Sealed, sealed
from polisemi.models.lda.sampler import RNGS
from polisemi.r.scripts.arguments import NotCheckable
from polisemi.r.scripts.code import Code, known, quoted, variable
from polisemi.r.scripts.deliberate import Case, deliberate
from polisemi.r.scripts.deliberate.topics import has_chaotic_start
from polisemi.r.scripts.exports import DEFAULTS, PLOTS
from polisemi.r.scripts.judging import first_difference
from polisemi.r.scripts.record import Call, Record
from polisemi.r.scripts.report import CheckedCall, Verdict
from polisemi.r.scripts.translation import NotPorted, Translation, Translator
from polisemi.rng.rstream import RStream

_REFUSALS = (ValueError, TypeError, LookupError, OSError)
# Those of quanteda_options() that change results and are no argument here.
_FIXED = ("base_docname", "base_featname", "pattern_hashtag", "pattern_username", "tokens_locale")
_LISTS = {
    "syllable_dictionary": '"data_syllables_en", "nsyllable"',
    "wordlists": '"data_char_wordlists", "quanteda.textstats"',
}
_OTHER_KIND = "polisemi has only R's default RNGkind()"
_CHAOTIC = (
    "R cannot repeat it on another computer either: rounding decides its start. "
    "Give stm() control = list(recoverEG = FALSE)"
)
_LISTS_DIFFER = "equal as written here, with R's word lists. With polisemi's own:"


@dataclass(frozen=True)
class _Attempt:
    """One run of a call here."""

    code: Code
    seconds: float
    value: Any = None
    error: Exception | None = None
    difference: str = ""


def replay(record: Record) -> Iterator[CheckedCall]:
    """Yield a verdict on each call. Each gets R's own arguments, so no difference is passed on."""
    with (
        tempfile.TemporaryDirectory() as folder,
        progress("Replaying", len(record.calls)) as advance,
    ):
        replayer = _Replayer(record, Path(folder))
        for place in range(len(record.calls)):
            with quietly(), sealed(Path(folder)), contextlib.redirect_stderr(io.StringIO()):
                checked = replayer.check(place)
            yield checked
            advance(1)


class _Replayer:
    def __init__(self, record: Record, folder: Path) -> None:
        self._record, self._translate = record, Translator(record, folder)
        usual = "clang" if "apple" in record.platform else "gcc"
        self._builds = sorted(RNGS, key=lambda rng: rng != usual)
        drawing = [i for i, call in enumerate(record.calls) if call.before]
        self._next_draw = {i: record.calls[j] for i, j in pairwise(drawing)}
        self._stream_at: int | None = None  # where the last call left R's stream

    def check(self, place: int) -> CheckedCall:
        call = self._record.calls[place]
        row = CheckedCall(call.file, call.line, call.name, "not checkable", r_seconds=call.seconds)
        try:
            return self._judged(row, call, self._translate(call), place)
        except NotPorted as reason:
            return replace(row, verdict="not ported", detail=str(reason))
        except (NotCheckable, Sealed) as reason:
            return replace(row, detail=str(reason))
        except _REFUSALS as error:
            return replace(row, detail=f"its values cannot be read: {error}")
        finally:
            self._stream_at = call.after or self._stream_at

    def _judged(self, row: CheckedCall, call: Call, found: Translation, place: int) -> CheckedCall:
        seed, setup = self._seed(call, place) if found.takes("seed") else (None, "")
        attempt = self._best(call, found, seed)
        self._translate.speller.remember(call, attempt.code)
        target = f"{variable(call.target)} = " if call.target else ""
        row = replace(
            row,
            seconds=attempt.seconds,
            python=f"{setup}{target}{attempt.code.text}",
            notes=(*attempt.code.notes, *self._remarks(call, found)),
        )
        refusals = {"R": call.error is not None, "polisemi": attempt.error is not None}
        row = replace(row, refused_by=tuple(filter(refusals.get, refusals)))
        if attempt.difference and (lists := self._word_lists(call, found)):
            with_rs = self._attempt(call, found, seed, lists)
            if not with_rs.difference:
                python, detail = target + with_rs.code.text, f"{_LISTS_DIFFER} {attempt.difference}"
                return replace(row, verdict="deliberate", detail=detail, python=python)
        verdict, detail = self._verdict(call, found, attempt, seed)
        return replace(row, verdict=verdict, detail=detail)

    def _verdict(
        self, call: Call, found: Translation, attempt: _Attempt, seed: Code | None
    ) -> tuple[Verdict, str]:
        if not attempt.difference:
            if call.error is not None:
                return "equal", f"both refuse it: {attempt.error}"
            return ("plot" if _is_plot(call, found) else "equal"), ""
        settings = self._record.value(call.settings)
        if obstacle := _obstacle(call, found, settings):
            return "not checkable", obstacle
        if isinstance(attempt.error, ValueError) and " is not ported" in str(attempt.error):
            return "not ported", str(attempt.error)
        if call.before and settings["RNGkind"] != DEFAULTS["RNGkind"]:
            return "not ported", f"{_OTHER_KIND}, and R drew with {settings['RNGkind']}"
        for option in _FIXED:
            if settings.get(key := f"quanteda_{option}", DEFAULTS[key]) != DEFAULTS[key]:
                return "not ported", f"there is no quanteda_options({option}). {attempt.difference}"
        case = Case(call, found, settings, self._record.value, seed, attempt.value, attempt.error)
        if subject := deliberate(case):
            return (
                "deliberate",
                f'see "{subject}" in the manual\'s differences. {attempt.difference}',
            )
        if has_chaotic_start(case):  # which may hide any other cause
            return "not checkable", _CHAOTIC
        return "different", attempt.difference

    def _word_lists(self, call: Call, found: Translation) -> dict[str, Code]:
        return {
            key: known(f"ps.r_data({_LISTS[key]})", self._record.value(number))
            for key, number in (call.lists or {}).items()
            if found.takes(key)
        }

    def _seed(self, call: Call, place: int) -> tuple[Code | None, str]:
        """Return `seed=`, and any statement that must come before it."""
        if not call.before:
            return None, ""
        state = self._record.stream_state(call.before)
        if len(state) != 625:
            raise NotPorted(_OTHER_KIND)
        stream = Code("stream", lambda: RStream.from_state(state))
        if not self._is_fresh(call):
            return stream, ""
        following = self._next_draw.get(place)
        if following and following.seed == call.seed and following.before != call.before:
            return stream, f"stream = ps.RStream({call.seed})\n"
        return replace(stream, text=str(call.seed)), ""

    def _is_fresh(self, call: Call) -> bool:
        """Tell whether a call made the first draws after `set.seed()`."""
        if call.seed is None or call.before is None:
            return False
        return np.array_equal(RStream(call.seed).state, self._record.stream_state(call.before))

    def _remarks(self, call: Call, found: Translation) -> Iterator[str]:
        if not call.before or _needs_no_stream(found):
            return
        if not found.takes("seed"):
            yield "R draws random numbers here and polisemi does not, so later draws differ"
        elif call.seed is None:
            yield "R cannot repeat this either: no set.seed() came before. These were its draws"
        elif call.before != self._stream_at and not self._is_fresh(call):
            yield "R drew other numbers before this: draw them from the stream too"

    def _best(self, call: Call, found: Translation, seed: Code | None) -> _Attempt:
        """Try each build of R's sampler, the last that fitted first."""
        attempts = []
        for rng in self._builds if found.takes("rng") and seed else ["gcc"]:
            options = {} if rng == "gcc" else {"rng": known(quoted(rng), rng)}
            attempts.append(self._attempt(call, found, seed, options))
            if not attempts[-1].difference:
                if found.takes("rng") and seed:
                    self._builds.sort(key=lambda other: other != rng)
                return attempts[-1]
            if attempts[-1].error:
                break
        return attempts[0]

    def _attempt(
        self, call: Call, found: Translation, seed: Code | None, options: dict[str, Code]
    ) -> _Attempt:
        stream = seed.run() if seed else None
        code = found.code(**({"seed": known(seed.text, stream)} if seed else {}), **options)
        started = time.perf_counter()
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                value = code.run()
        except Sealed:
            raise
        except Exception as error:
            is_refusal = isinstance(error, _REFUSALS)
            problem = (
                f"polisemi refuses it: {error}" if is_refusal else f"polisemi fails: {error!r}"
            )
            agree = is_refusal and call.error is not None
            return _Attempt(
                code, time.perf_counter() - started, None, error, "" if agree else problem
            )
        attempt = _Attempt(code, time.perf_counter() - started, value)
        if call.error is not None:
            return replace(attempt, difference=f"only R refuses it: {call.error}".strip(": "))
        if _is_plot(call, found):
            return attempt
        difference = first_difference(call.name, self._record.value(call.result), value)
        moved = (
            stream
            and call.after
            and not np.array_equal(stream.state, self._record.stream_state(call.after))
        )
        if moved and not difference:
            difference = "the result is equal, but the random stream is left at another point"
        return replace(attempt, difference=difference)


def _is_plot(call: Call, found: Translation) -> bool:
    is_drawn = found.name in PLOTS.values() or found.name.startswith(("textplot_", "plot_"))
    return is_drawn or (call.result is None and call.error is None)


def _needs_no_stream(found: Translation) -> bool:
    """Tell whether a call has its own seed, or draws one that its result does not depend on."""
    given = {key: code.run() for key, code in found.kwargs.items()}
    is_spectral = found.name == "stm" and given.get("init_type", "Spectral") == "Spectral"
    has_seed = "seed" in given or "seed" in (given.get("options") or ())
    return has_seed or (is_spectral and given.get("ngroups", 1) == 1)


def _obstacle(call: Call, found: Translation, settings: dict[str, str]) -> str:
    """Say why a result that differs shows nothing, if there is a reason."""
    size = found.kwargs.get("batch_size")
    if size and size.run() != 1 and settings.get("seededlda_threads") != "1":
        return "R cannot repeat it either: with batch_size < 1, its threads race"
    if found.name == "covariates_info":
        return "R prints it, and what R prints is not recorded"
    if re.search("must install|no package called|install the package", call.error or ""):
        return f"R lacks a package: {call.error}"
    return ""
