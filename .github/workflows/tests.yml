name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        include:
          - python: "3.10"
            pins: numpy==1.26.0 matplotlib==3.8.0 jinja2==3.1.0 pyyaml==6.0
          - python: "3.15"
            pins: ""
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install -e ".[test]" scikit-learn gemmi ${{ matrix.pins }}
      - run: pytest -n auto
