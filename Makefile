PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: test test-model bench demo lint install

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q -n auto

test-model: $(VENV)/.dev
	$(BIN)/python -m pip install -q -e '.[semantic]'
	$(BIN)/python -m pytest -q -m model tests/semantic

bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks.speed $(BENCH)

demo: install
	$(BIN)/python tests/stories/demo.py $(BIN)/engram

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@
