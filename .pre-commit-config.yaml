# The tools are those of the extra `lint`, so their versions are pinned once, in pyproject.toml.
# Commit with that environment active.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types_or: [python, pyi, markdown]
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^polisemi/.*\.pyi?$
        pass_filenames: false
      - id: lint-imports
        name: imports point one way
        entry: lint-imports
        language: system
        files: ^(polisemi/.*\.py|pyproject\.toml)$
        pass_filenames: false
