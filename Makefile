# Each target sets up what it needs in .venv, from Python 3.11 or newer alone.
PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint assignments benchmark

demo: .venv/.core
	$(BIN)/chaingrade demo

test: lint
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

assignments: .venv/.core
	$(BIN)/python -m chaingrade.authoring.generate assignments

benchmark: .venv/.all
	PYTHONPATH=tests $(BIN)/python benchmarks/run.py $(ARGS)

.venv/.core: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("chaingrade needs Python 3.11 or newer; try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/.all: .venv/.core
	$(INSTALL) --editable ".[dev,otter,nbgrader]"
	touch $@
