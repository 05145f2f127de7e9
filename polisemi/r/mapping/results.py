"""Results that are lists with a class of their own in R."""

from functools import partial
from importlib import import_module

from polisemi.interface.r_lists import RResult
from polisemi.r.format.nodes import Node, Type
from polisemi.r.mapping.formulas import to_formula
from polisemi.r.mapping.kinds import RESULTS
from polisemi.r.mapping.values import decode, decodes


def _to_result(place: str, node: Node) -> RResult | None:
    if not (fields := node.fields()):
        return None
    module, _, name = place.partition(":")
    kind: type[RResult] = getattr(import_module(module), name)
    return kind({k: to_formula(v) if v.type is Type.CALL else decode(v) for k, v in fields.items()})


for _name, _place in RESULTS.items():
    decodes(_name)(partial(_to_result, _place))
