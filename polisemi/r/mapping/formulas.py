"""A model's formula or call, which is a string here and a tree of calls in R."""

from polisemi.interface.r_lists import RFormula
from polisemi.models.formula.language import Apply, Expression, Name, deparse, parse
from polisemi.r.format.nodes import Node, Type, character, numbers, pairlist
from polisemi.r.mapping.values import unpatched

_SINGLES = {Type.LOGICAL: bool, Type.INTEGER: float, Type.DOUBLE: float}


def to_formula(node: Node) -> RFormula:
    """Return a formula or a call as R prints it."""
    return RFormula(deparse(to_expression(node)))


def to_expression(node: Node) -> Expression:
    """Return R code as a tree."""
    if node.type is Type.SYMBOL:
        return Name(node.value)
    if node.type is Type.CALL:
        head, *cells = node.value.cells
        is_named = head.value.type is Type.SYMBOL
        function = head.value.value if is_named else deparse(to_expression(head.value))
        names = tuple(cell.tag.value if cell.tag else None for cell in cells)
        return Apply(function, tuple(to_expression(cell.value) for cell in cells), names)
    if node.type in (*_SINGLES, Type.CHARACTER) and len(node.value) == 1:
        single: Expression = _SINGLES.get(node.type, str)(node.value[0])
        return single
    return Name("NULL" if node.type is Type.NULL else "...")  # such as data that do.call() left


@unpatched.register
def _from_formula(formula: RFormula) -> Node:
    try:
        tree = parse(formula)
    except SyntaxError as error:
        raise ValueError(f'R cannot read the formula "{formula}": {error}') from None
    if not (isinstance(tree, Apply) and tree.function == "~"):
        return _node(tree)
    home = Node(Type.GLOBAL_ENVIRONMENT)
    return _node(tree).with_attributes({"class": character("formula"), ".Environment": home})


def _node(expression: Expression) -> Node:
    match expression:
        case Name(text):
            return Node(Type.SYMBOL, text)
        case Apply(function):
            package, _, name = function.rpartition("::")
            head = Apply("::", (Name(package), Name(name))) if package and name else Name(function)
            cells = [(tag, _node(value)) for tag, value in expression.items()]
            return pairlist([(None, _node(head)), *cells], Type.CALL)
        case str():
            return character(expression)
    return numbers(Type.LOGICAL if isinstance(expression, bool) else Type.DOUBLE, [expression])
