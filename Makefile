PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TESTS ?= -n auto
HOSTS ?= build/hosts
WINDOWS ?= build/windows
HOSTS_OUT ?= $(shell mktemp -u /tmp/engram-hosts.XXXXXX)

.PHONY: test test-model test-hosts test-windows bench demo lint install

test: $(VENV)/.dev
ifdef COVERAGE
	rm -rf build/coverage
	$(BIN)/python -m coverage run -m pytest -q $(TESTS)
	$(BIN)/python -m coverage combine -q
	$(BIN)/python -m coverage report
else
	$(BIN)/python -m pytest -q $(TESTS)
endif

test-model: $(VENV)/.dev
	$(BIN)/python -m pip install -q -e '.[semantic]'
	$(BIN)/python -m pytest -q -m model tests/semantic

test-hosts: $(VENV)/.installed | $(HOSTS)/node_modules
	$(BIN)/python -B -m tests.real_hosts --engram $(BIN)/engram --hosts $(HOSTS) \
		--path "$$(dirname "$$(command -v node)")" --out $(HOSTS_OUT) $(HOSTS_ARGS)

$(HOSTS)/node_modules:
	mkdir -p $(HOSTS)
	cp tests/real_hosts/package.json $(HOSTS)
	npm install --prefix $(HOSTS) --ignore-scripts --no-package-lock

test-windows: $(VENV)/.installed | $(WINDOWS)/python.exe
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip install -q --python $(BIN)/python --python-platform windows --python-version 3.11 \
		--target $(WINDOWS)/Lib/site-packages -r pyproject.toml
	$(BIN)/python -m tests.windows $(WINDOWS)/python.exe

$(WINDOWS)/python.exe:
	micromamba create -q -y -p $(abspath $(WINDOWS)) --platform win-64 -c conda-forge python=3.11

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

# Making a venv again with another Python would leave it half one and half the other.
$(VENV)/.installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/python -m pip install -q -e '.[dev]'
	touch $@
