PYTHON ?= python3
BIN := .venv/bin
# Which tests `make test` runs. With `MARKS=` it runs them all.
MARKS ?= not slow
FOR_WINDOWS := $(addprefix grader/sandbox/,windows.py unforked.py child/windows.py)

# Where this is set, each command that a test runs would compile the grader again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint starters benchmark

demo: .venv/installed
	$(BIN)/grader grade game-search submissions/game-search --out out/game-search

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal -m "$(MARKS)"

test-slow: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --follow-imports silent --cache-dir .mypy_cache/win32 $(FOR_WINDOWS)
	$(BIN)/lint-imports --no-cache

starters: .venv/installed
	$(BIN)/python -m grader.assignment.starters

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.waits
	$(BIN)/python -m benchmarks.agents

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
