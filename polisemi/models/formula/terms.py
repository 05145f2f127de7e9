"""The terms of a formula, as R's `terms()` expands and orders them."""

import re
from collections.abc import Iterable, Sequence

from polisemi.interface import check
from polisemi.interface.messages import suggestion
from polisemi.interface.r_lists import RFormula
from polisemi.models.formula.language import (
    Apply,
    Expression,
    Name,
    deparse,
    names_in,
    parse,
)

MOST_COLUMNS = 5000
_LONGEST = 2000  # characters
type Term = frozenset[int]  # places among the `factors`


class Terms:
    """A formula, checked against the `known` variables. Its `~` may be left out.

    Attributes:
        response: What stands before the `~`, which is refused unless `two_sided`.
        code: The `~` and what follows it, as R spells them.
        factors: The variables and calls that terms are made of, in order of appearance.
        terms: Main effects first, then interactions of two, and so on.
        variables: The names that the factors use.
    """

    def __init__(self, formula: str, known: Sequence[str], *, two_sided: bool = False) -> None:
        self.factors: list[Expression] = []
        self.response: Expression | None = None
        self.intercept, self._known = True, known
        if len(check.text("formula", formula, empty=False)) > _LONGEST:
            raise ValueError(f"a formula may have at most {_LONGEST:,} characters")
        try:
            right = parse(formula)
            if isinstance(right, Apply) and right.function == "~":
                *left, right = right.arguments
                self.response = next(iter(left), None)
            self.terms = sorted(self._expand(right, True), key=len)
        except SyntaxError as error:
            cause = str(error)
            if cause.startswith(","):
                cause += ", as terms are joined by +"
            for name in known:
                if deparse(Name(name)) != name and name in re.sub(r"`.*?`", "", formula):
                    cause = f"write the docvar in backticks, as `{name}`"
            raise ValueError(f'cannot read the formula "{formula}": {cause}') from None
        self.code = RFormula(f"~{deparse(right)}")
        if self.response is not None and not two_sided:
            raise ValueError(f'the topics are the outcome, so write the formula as "{self.code}"')
        if not (self.terms or self.intercept):
            raise ValueError(f'the formula "{formula}" has no terms')
        self.variables = names_in(Apply("c", tuple(self.factors)))
        for name in self.variables:
            if name not in known:
                raise ValueError(f'the formula\'s "{name}" is no docvar: {suggestion(name, known)}')

    def _expand(self, part: Expression, is_added: bool) -> list[Term]:
        match part:
            case Apply("(" | "+", (inner,)):
                return self._expand(inner, is_added)
            case Apply("-", (*kept, dropped)):
                terms = self._expand(kept[0], is_added) if kept else []
                gone = self._expand(dropped, not is_added)
                return [term for term in terms if term not in gone]
            case Apply("^", (inner, float(power))) if power >= 1:
                terms = base = self._expand(inner, is_added)
                for _ in range(int(min(power, len(base))) - 1):
                    terms = _distinct(a | b for a in base for b in terms)
                return terms
            case Apply("+" | ":" | "*" | "/" | "%in%" as sign, (left, right)):
                return _joined(sign, self._expand(left, is_added), self._expand(right, is_added))
            case Apply("$", (_, Name(name))):
                raise SyntaxError(f"write {name} for {deparse(part)}, and pass the table as data")
            case Name("."):
                return [t for name in self._known for t in self._expand(Name(name), is_added)]
            case 0 | 1:
                self.intercept = bool(part) == is_added
                return []
            case Name() | Apply() if not (isinstance(part, Apply) and part.function in "^~|"):
                if part not in self.factors:
                    self.factors.append(part)
                return [frozenset({self.factors.index(part)})]
        raise SyntaxError(f"{deparse(part)} is no term: join docvars by +, : or *")


def _joined(sign: str, left: list[Term], right: list[Term]) -> list[Term]:
    if sign == "+":
        return _distinct([*left, *right])
    if sign == "/":
        return _distinct([*left, *(term.union(*left) for term in right)])
    if sign == "%in%":
        return _distinct(term.union(*right) for term in left)
    both = _distinct(a | b for a in left for b in right)
    return both if sign == ":" else _distinct([*left, *right, *both])


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MOST_COLUMNS:
            raise SyntaxError(f"it may have at most {MOST_COLUMNS:,} terms")
    return list(found)
