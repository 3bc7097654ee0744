name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The browser tests need Debian's chromium, so they are left to .ci/run.
      - name: The README's test command
        run: python start.py test -q --ignore tests/browser
      - name: Install from a wheel and from a git URL
        run: >-
          .uv/bin/uv run --frozen --extra anthropic --extra mcp --group bootstrap
          pytest -q -m deploy tests/deploy/test_install.py
      - name: Style and types
        if: runner.os == 'Linux'
        run: |
          .venv/bin/ruff check
          .venv/bin/ruff format --check
          .venv/bin/mypy
