site_name: polisemi
site_description: The quanteda family, keyATM and stm for Python, and methods for political text
use_directory_urls: false # so that the pages also open from a folder
exclude_docs: |
  *.py
  __pycache__/

nav:
  - Home: index.md
  - Quick start: quickstart.md
  - A worked study: study.md
  - From R: from-r.md
  - Methods:
      - Choosing a model: choosing.md
      - Classifying: classify.md
      - Seed words: seeds.md
      - The seeded HMM: hmm.md
      - LDA, Newsmap and other models: models.md
      - Finding topics: topics.md
      - keyATM: keyatm.md
      - The structural topic model: stm.md
      - Labelling topics: labelling.md
      - Shares and effects: findings.md
      - Wordscores, wordfish and affinity: scaling.md
      - Positions: positions.md
      - Latent semantic scaling: lss.md
      - Spectra: spectrum.md
      - Lattices: lattices.md
      - Dictionaries: dictionaries.md
      - Statistics: statistics.md
  - In and out:
      - Files: files.md
      - What the commands share: commands.md
      - Plots and reports: plots.md
      - Python's libraries: python.md
      - Beyond one machine: scale.md
  - Working with R:
      - R's files: r-files.md
      - A mixed lab: mixed-lab.md
      - Checking results: verify.md
      - Checking a port: ports.md
      - Differences: differences.md
      - Scorecard: scorecard.md
  - Validation: validation.md
  - Performance: performance.md
  - Limits: limits.md
  - Architecture: architecture.md
  - Adding a model: adding-a-model.md
  - Reference: reference.md

theme:
  font: false # which would come from the network
  features: [content.code.copy, navigation.sections, toc.follow]

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 2

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [docs/docstrings.py]
            docstring_options:
              warnings: false # a generic describes the arguments of its methods
            docstring_section_style: list
            filters: ["!^_"]
            group_by_category: false
            heading_level: 2
            inherited_members: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_root_toc_entry: false
            show_source: false
