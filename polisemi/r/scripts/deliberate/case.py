"""What a condition can ask about a call on which R and polisemi disagree."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import polisemi
from polisemi.r.scripts.code import Code
from polisemi.r.scripts.judging import first_difference
from polisemi.r.scripts.record import Call
from polisemi.r.scripts.translation import Translation

# A subject in the manual, globs for the Python functions that show it, and its condition.
type Rule = tuple[str, str, Callable[[Case], object]]


@dataclass(frozen=True)
class Case:
    """A call on which R and polisemi disagree. `case["x"]` is an argument, or its default."""

    call: Call
    translation: Translation
    settings: Mapping[str, str]
    recorded: Callable[[int], Any]  # the record's values
    seed: Code | None
    ours: Any
    error: Exception | None  # ours. R's is the call's.

    @property
    def theirs(self) -> Any:
        """R's result."""
        return self.recorded(self.call.result) if self.call.result else None

    @property
    def as_in_r(self) -> dict[str, Any]:
        """R's own arguments, by name or else by position."""
        given = enumerate(self.call.arguments)
        return {a.name or str(i): self.recorded(a.value) for i, a in given if a.value}

    @property
    def first(self) -> Any:
        """The first argument."""
        return self.translation.args[0].run()

    def __getitem__(self, name: str) -> Any:
        given = dict(zip(self.translation.parameters, self.translation.args, strict=False))
        if code := given.get(name) or self.translation.kwargs.get(name):
            return code.run()
        parameter = self.translation.parameters.get(name)
        return parameter.default if parameter else None

    def calls(self, functions: str) -> bool:
        """Tell whether the function is one of these."""
        return any(fnmatchcase(self.translation.name, glob) for glob in functions.split())

    def we_refuse(self, words: str) -> bool:
        """Tell whether only polisemi gave an error, with these words."""
        is_refusal = isinstance(self.error, ValueError | TypeError | LookupError)
        return is_refusal and self.call.error is None and words in str(self.error)

    def r_fails(self, words: str = "") -> bool:
        """Tell whether only R gave an error, with these words if its message is on record."""
        if self.error or self.call.error is None:
            return False
        return not self.call.error or words in " ".join(self.call.error.split())

    def again(self, *args: Any, without: Collection[str] = (), **changes: Any) -> Any:
        """Make the call with other arguments, and the same draws. `args` replace the first."""
        found = self.translation
        values = [*args, *(code.run() for code in found.args[len(args) :])]
        for place, name in enumerate(list(found.parameters)[: len(values)]):
            values[place] = changes.pop(name, values[place])
        options = {key: code.run() for key, code in found.kwargs.items() if key not in without}
        seed = {"seed": self.seed.run()} if self.seed else {}
        return getattr(polisemi, found.name)(*values, **options | seed | changes)

    def equal(self, theirs: Any, ours: Any) -> bool:
        """Compare two values as this call's results are compared."""
        return not first_difference(self.call.name, theirs, ours)

    def is_rs(self, value: Any) -> bool:
        """Tell whether R returned this value."""
        return self.call.result is not None and self.equal(self.theirs, value)

    def like_r(self, *args: Any, **changes: Any) -> bool:
        """Tell whether the call gives R's result with other arguments."""
        return self.call.result is not None and self.is_rs(self.again(*args, **changes))
