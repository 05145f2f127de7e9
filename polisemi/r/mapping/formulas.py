"""A model's formula, which is a string here and a tree of calls in R."""

import json
from collections import deque

import regex

from polisemi.interface.r_lists import RFormula
from polisemi.r.format.nodes import Node, Type, character, numbers, pairlist
from polisemi.r.mapping.values import unpatched

_NAME = r"[\p{L}.][\p{L}\p{M}\p{N}._]*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = regex.compile(rf"""{_NUMBER}|{_NAME}|`[^`]+`|"[^"]*"|'[^']*'|%\w*%|[<>=!]=|::|\*\*|\S""")
_LEVELS = ("~", "|", "&", "!", "== != < > <= >=", "+ -", "* /", "%in% %%", ":", "sign", "^", "$ ::")
_BINDS = {sign: rank for rank, level in enumerate(_LEVELS, 1) for sign in level.split()}
_PREFIXES = {"~": "~", "!": "!", "-": "sign", "+": "sign"}
_INFIXES = _BINDS.keys() - {"!", "sign"}
_FLAGS = {"TRUE": 1, "FALSE": 0, "True": 1, "False": 0}


def to_formula(node: Node) -> RFormula:
    """Return a formula as R prints it."""
    return RFormula(_text(node))


def _text(node: Node) -> str:
    if node.type is Type.SYMBOL:
        return node.value if regex.fullmatch(_NAME, node.value) else f"`{node.value}`"
    if node.type is Type.CHARACTER:
        return json.dumps(node.value[0].as_py(), ensure_ascii=False)
    if node.type is Type.LOGICAL:
        return "TRUE" if node.value[0] else "FALSE"
    if node.type in (Type.INTEGER, Type.DOUBLE):
        return f"{node.value[0]:.15g}"
    if node.type is not Type.CALL:
        return "NULL"
    (_, head, _), *cells = node.value.cells
    name = head.value if head.type is Type.SYMBOL else None
    parts = [f"{_text(c.tag)} = {_text(c.value)}" if c.tag else _text(c.value) for c in cells]
    if name in _INFIXES and len(parts) == 2:
        return (name if name in (":", "^", "/", "$", "::") else f" {name} ").join(parts)
    if name in _PREFIXES and len(parts) == 1:
        return f"{name}{parts[0]}"
    return f"{'' if name == '(' else _text(head)}({', '.join(parts)})"


@unpatched.register
def _from_formula(formula: RFormula) -> Node:
    tokens = deque("^" if token == "**" else token for token in _TOKEN.findall(formula))
    try:
        tree = _expression(tokens, 0)
    except IndexError:
        tree = None
    if tree is None or tokens:
        raise ValueError(f'R cannot read the formula "{formula}": write it as in R')
    home = Node(Type.GLOBAL_ENVIRONMENT)
    return tree.with_attributes({"class": character("formula"), ".Environment": home})


def _call(name: str, *operands: Node) -> Node:
    return pairlist([(None, part) for part in (Node(Type.SYMBOL, name), *operands)], Type.CALL)


def _expression(tokens: deque[str], above: int) -> Node:
    """Take the longest expression whose operators bind more tightly than `above`."""
    left = _operand(tokens)
    while tokens:
        if tokens[0] == "(":
            tokens.popleft()
            left = pairlist([(None, left), *_arguments(tokens)], Type.CALL)
        elif tokens[0] in _INFIXES and _BINDS[tokens[0]] > above:
            sign = tokens.popleft()
            if sign in ("$", "::"):
                left = _call(sign, left, _operand(tokens))
            else:
                left = _call(sign, left, _expression(tokens, _BINDS[sign] - (sign == "^")))
        else:
            break
    return left


def _operand(tokens: deque[str]) -> Node:
    token = tokens.popleft()
    if token in _PREFIXES:
        return _call(token, _expression(tokens, _BINDS[_PREFIXES[token]]))
    if token == "(":
        return _call("(", *(value for _, value in _arguments(tokens)))
    if token in _FLAGS:
        return numbers(Type.LOGICAL, [_FLAGS[token]])
    if regex.fullmatch(_NUMBER, token):
        return numbers(Type.DOUBLE, [float(token)])
    if len(token) > 1 and token[0] in "\"'":
        return character(token[1:-1])
    if not regex.fullmatch(f"{_NAME}|`.+`", token):
        raise IndexError(token)
    return Node(Type.SYMBOL, token.strip("`"))


def _arguments(tokens: deque[str]) -> list[tuple[str | None, Node]]:
    """Take what stands before the closing bracket, and that too."""
    found: list[tuple[str | None, Node]] = []
    while tokens[0] != ")":
        if found and tokens.popleft() != ",":
            raise IndexError(",")
        name = None
        if tokens[1] == "=":
            name, _ = tokens.popleft().strip("`"), tokens.popleft()
        found.append((name, _expression(tokens, 0)))
    tokens.popleft()
    return found
