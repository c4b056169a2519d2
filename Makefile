PYTHON ?= python3
WORKERS ?= 4  # the tests mostly wait for servers
BIN := .venv/bin

.PHONY: demo test lint bounds install

demo: install
	$(BIN)/python -m demo

test: install
	$(BIN)/python -m pytest -q -rs -n $(WORKERS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bounds: install
	.ci/bounds

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "webcrawl needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
