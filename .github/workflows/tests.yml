name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  systems:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}, ${{ matrix.versions }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        versions: [lowest-direct, highest]
        include:
          - versions: lowest-direct
            python: "3.14"
            # An old library may use what the latest of its own dependencies deprecate.
            options: -W ignore::DeprecationWarning
          - versions: highest
            python: "3.15"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: >-
          uv pip install --system --only-binary :all: --resolution ${{ matrix.versions }}
          --requirements pyproject.toml --extra test
      - run: python -m pip install --no-deps --editable .
      - run: python -m pytest -n auto --dist loadfile -k "not live" ${{ matrix.options }}

  everything:
    name: Size, lint, manual, browser and a live R
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run && .ci/run platforms
