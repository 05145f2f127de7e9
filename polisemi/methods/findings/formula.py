"""Model formulas, which formulaic turns into designs.

formulaic runs the parts of a formula as Python. Here they may only be arithmetic on docvars and
the functions below, so a formula from a command line or a shared file can do nothing else.
"""

import ast
import re
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, ModelSpec, SimpleFormula, model_matrix
from formulaic.errors import FormulaicError
from formulaic.transforms import C
from formulaic.utils.code import sanitize_variable_names
from scipy import linalg

from polisemi.compute.arrays import Floats
from polisemi.display.labels import label
from polisemi.frames.dates import dates_if_all
from polisemi.interface import check
from polisemi.interface.messages import listing, suggestion
from polisemi.stats.clustered import summing
from polisemi.stats.confusion import classes_of, codes_of

_LEARNING = ("bs", "poly", "center", "scale")  # which learn knots or means from the data
_FUNCTIONS = ("C", "factor", "relevel", "I", "log", "log2", "log10", "exp", "sqrt", *_LEARNING)
_CONTRASTS = ("Treatment", "Sum", "contr.treatment", "contr.sum")
_SYNTAX = (
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.List, ast.keyword),
    *(ast.operator, ast.unaryop, ast.cmpop, ast.Load),
)
_FROM_R = {"^": "**", "as.factor": "factor", "TRUE": "True", "FALSE": "False"}
_R_SPELLING = re.compile(r"""`.*?`|".*?"|'.*?'|\^|[\w.]+""")  # what is quoted stays as it is
_MOST_COLUMNS = 1000
_LONGEST = 2000  # characters
_GRID = 40  # values of a number for which shares are predicted


def _relevel(x: "pd.Series[Any]", ref: Any) -> Any:
    levels = {label(level): level for level in pd.Categorical(x).categories}
    if label(ref) not in levels:
        raise ValueError(f'no unit has "{ref}": {suggestion(label(ref), levels)}')
    return C(x, levels=[levels.pop(label(ref)), *levels.values()])


_CONTEXT = {"factor": C, "relevel": _relevel, "sqrt": np.sqrt}


class Terms:
    """The right side of a formula, checked against the `known` docvars."""

    def __init__(self, formula: str, known: list[str]) -> None:
        if len(check.text("formula", formula, empty=False)) > _LONGEST:
            raise ValueError(f"a formula may have at most {_LONGEST:,} characters")
        left, _, right = formula.rpartition("~")
        if left.strip():
            raise ValueError(f'the topics are the outcome, so write the formula as "~{right}"')
        right = _R_SPELLING.sub(lambda found: _FROM_R.get(found[0], found[0]), right)
        try:
            self.formula: Any = Formula(right)
            if not isinstance(self.formula, SimpleFormula) or not len(self.formula):
                raise SyntaxError("it needs terms that are joined by +, : or *")
            self.used = {f.expr: _used(f) for term in self.formula for f in term.factors}
        except (FormulaicError, SyntaxError) as error:
            cause = _cause(error)
            for name in known:
                if not name.isidentifier() and name in re.sub(r"`.*?`", "", right):
                    cause = f"write the docvar in backticks, as `{name}`"
            raise ValueError(f'cannot read the formula "{formula}": {cause}') from None
        self.variables = list(dict.fromkeys(name for names in self.used.values() for name in names))
        for name in self.variables:
            if name not in known:
                raise ValueError(f'the formula\'s "{name}" is no docvar: {suggestion(name, known)}')

    def splits(self, name: str) -> bool:
        """Tell whether the formula makes categories of a docvar."""
        factors = [expr for expr, names in self.used.items() if name in names]
        return any(re.search(r"\b(C|factor|relevel)\(", expr) for expr in factors)


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _used(factor: Any) -> list[str]:
    """Return the docvars of one factor, and refuse whatever else it could run."""
    if factor.eval_method.value != "python":
        return [factor.expr] if factor.eval_method.value == "lookup" else []
    aliases: dict[str, str] = {}
    tree = ast.parse(sanitize_variable_names(factor.expr, {}, aliases), mode="eval")

    def names(node: ast.AST) -> list[str]:
        match node:
            case ast.Name(name):
                return [aliases.get(name, name)]
            case ast.Constant(str(text)) if (
                re.search(r"""["'`\\]""", text) or not text.isprintable()
            ):
                pass  # formulaic pastes it into code
            case ast.Constant(str() | int() | float()):
                return []
            case ast.BinOp(left, _, right) if not names(left) + names(right):
                pass  # such as 9**9**9, which would never end
            case ast.Call(function, args, keywords):
                if (called := ast.unparse(function)) in (*_FUNCTIONS, *_CONTRASTS):
                    return [name for part in (*args, *keywords) for name in names(part)]
                raise SyntaxError(f"{called}() is not one of {listing(_FUNCTIONS, 20)}")
            case _ if isinstance(node, _SYNTAX):
                return [name for part in ast.iter_child_nodes(node) for name in names(part)]
        raise SyntaxError(f"{ast.unparse(node)} is not allowed: make a docvar of it first")

    return names(tree.body)


def _as_covariate(column: "pd.Series[Any]", is_split: bool) -> "pd.Series[Any]":
    """Return numbers as they are, dates as years, and anything else as categories in R's order."""
    if (times := dates_if_all(column)).dtype.kind == "M":
        if is_split:
            names = column.astype("str")
            return pd.Series(pd.Categorical(names, names[times.sort_values().index].unique()))
        days = times.dt
        return pd.Series(days.year + (days.day_of_year - 1) / (365 + days.is_leap_year))
    if column.dtype.kind in "iuf":
        return column.astype(np.float64 if column.dtype.kind == "f" else np.int64)
    levels = classes_of(column)
    values = pd.Categorical.from_codes(codes_of(column, levels), pd.Index(levels))
    return pd.Series(values, column.index)


class Design:
    """The design of the distinct `rows` of the docvars, each of which has so many `units`."""

    def __init__(self, terms: Terms, rows: pd.DataFrame, units: Any) -> None:
        rows = rows.assign(**{n: _as_covariate(rows[n], terms.splits(n)) for n in terms.variables})
        self._terms, self._rows = terms, rows
        for name, column in rows.items():
            if (count := column.nunique()) == 1:
                raise ValueError(f'all units have the same "{name}": leave it out of the formula')
            if count > _MOST_COLUMNS and not self._is_number(str(name)):
                raise ValueError(
                    f'"{name}" has {count:,} levels, and the limit is {_MOST_COLUMNS:,}'
                )
        try:
            state: dict[str, Any] = {}
            for expr in terms.used:
                if re.search(rf"\b({'|'.join(_LEARNING)})\(", expr):  # from all units, as in R
                    every = rows[list({*terms.used[expr]})].loc[rows.index.repeat(units)]
                    every = every.reset_index(drop=True)
                    learnt = model_matrix(f"0 + {{{expr}}}", every, context=_CONTEXT)
                    state |= learnt.model_spec.transform_state
            spec = ModelSpec(
                terms.formula, transform_state=state, na_action="raise", output="sparse"
            )
            with np.errstate(all="ignore"):
                built: Any = spec.get_model_matrix(rows, context=_CONTEXT)
        except (FormulaicError, ValueError) as error:
            raise ValueError(f"cannot apply the formula: {_cause(error)}") from None
        self._spec, self.names = built.model_spec, list(built.model_spec.column_names)
        if len(self.names) > _MOST_COLUMNS:
            raise ValueError(
                f"the formula has {len(self.names):,} coefficients, and the limit is "
                f"{_MOST_COLUMNS:,}"
            )
        self.matrix: Floats = built.toarray().astype(np.float64)
        self._check_rank()

    def _check_rank(self) -> None:
        names = np.array(self.names)
        if len(bad := names[~np.isfinite(self.matrix).all(axis=0)]):
            raise ValueError(f"{listing(bad)} is not finite for every unit")
        new = np.zeros(len(names))
        new[: len(self.matrix)] = abs(np.diag(linalg.qr(self.matrix, mode="r")[0]))
        if len(bad := names[new <= 1e-10 * np.linalg.norm(self.matrix, axis=0)]):
            raise ValueError(
                f"{listing(bad, 3)} cannot be told apart from the formula's other terms, or has no "
                "units: leave a term out, or merge some levels"
            )

    def _is_number(self, name: str) -> bool:
        """Tell whether a docvar may take values between those that it has."""
        return self._rows[name].dtype.kind in "if" and not self._terms.splits(name)

    def margins(self, name: str, weights: Floats) -> tuple[Any, Floats]:
        """Return values of a docvar, and the mean row of the design if all units had each."""
        values = self._rows[name].drop_duplicates().sort_values().array
        if len(values) > _GRID and self._is_number(name):
            values = pd.Series(np.linspace(values[0], values[-1], _GRID)).array
        # Only the terms that have this docvar change, and only their other docvars matter.
        used = {
            t: {n for f in t.factors for n in self._terms.used[f.expr]} for t in self._spec.terms
        }
        own = [term for term, names in used.items() if name in names]
        others = sorted(set().union(*(used[term] for term in own)) - {name})
        kinds = self._rows.groupby(others or np.zeros(len(weights)), observed=True).ngroup()
        first = np.unique(kinds, return_index=True)[1]
        grid = self._rows.iloc[np.tile(first, len(values))].reset_index(drop=True)
        grid[name] = values.repeat(len(first))
        columns = [column for term in own for column in self._spec.term_indices[term]]
        built = self._spec.get_model_matrix(grid, context=_CONTEXT)
        parts = np.tile(np.bincount(kinds, weights) / weights.sum(), len(values))
        total = summing(np.repeat(range(len(values)), len(first)), len(values), parts)
        means = np.tile(weights @ self.matrix / weights.sum(), (len(values), 1))
        means[:, columns] = (total @ built.tocsc()[:, columns]).toarray()
        return values, means
