"""A condition on docvars in R, spelt as a pandas query."""

from collections.abc import Collection

from polisemi.models.formula.language import Apply, Expression, Name
from polisemi.r.scripts.code import literal, variable

_SIGNS = {sign: sign for sign in ("==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/")}
_SIGNS |= {"&": "and", "|": "or", "%%": "%", "%/%": "//", "^": "**"}


class _NoQuery(Exception):
    """pandas has no way to say it."""


def as_query(condition: Expression, docvars: Collection[str]) -> str | None:
    """Return the query, or None if the condition is more than comparisons and logic."""

    def spelt(part: Expression) -> str:
        match part:
            case Name(name) if name in docvars and "`" not in name:
                return name if variable(name) == name else f"`{name}`"
            case Name("T" | "F" as flag):
                return str(flag == "T")
            case Name(name) if name not in ("NULL", "..."):
                return f"@{variable(name)}"
            case Apply("(", (inner,)):
                return f"({spelt(inner)})"
            case Apply("!", (inner,)):
                return f"not {spelt(inner)}"
            case Apply("-", (inner,)):
                return f"-{spelt(inner)}"
            case Apply("is.na", (Name(name) as inner,)) if name in docvars:
                return f"{spelt(inner)}.isna()"
            case Apply("%in%", (left, right)):
                return f"{spelt(left)} in {among(right)}"
            case Apply("as.Date", (str() as day,)):
                return spelt(day)
            case Apply(sign, (left, right)) if sign in _SIGNS:
                return f"{spelt(left)} {_SIGNS[sign]} {spelt(right)}"
            case str():
                return repr(part)
            case bool() | float() if code := literal(part):
                return code.text
        raise _NoQuery

    def among(part: Expression) -> str:
        match part:
            case Apply("c", items):
                return f"[{', '.join(map(spelt, items))}]"
            case Apply(":", (float(first), float(last))) if 0 <= last - first <= 100:
                return str(list(range(int(first), int(last) + 1)))
        return spelt(part) if isinstance(part, Name) else f"[{spelt(part)}]"

    try:
        return spelt(condition) if docvars else None
    except _NoQuery:
        return None
