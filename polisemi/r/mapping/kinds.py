"""The dataclasses that are saved field by field, and their modules, which load only if needed.

A name here is written into users' files, so it must stay. Its module may move.
"""

KINDS = {
    "Call": "polisemi.models.base",
    "Classification": "polisemi.methods.seeds.classify",
}
