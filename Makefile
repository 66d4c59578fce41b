PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# mypy and import-linter need the three source folders laid out as the wheel has them.
TREE := $(VENV)/source

.PHONY: run test lint dev

run: $(VENV)/installed-service
	$(BIN)/ontocarve serve --example

test: $(VENV)/installed-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TREE) && mkdir -p $(TREE)/ontocarve && cp -rp app/* workers migrations $(TREE)/ontocarve
	MYPYPATH=$(TREE) $(BIN)/mypy
	PYTHONPATH=$(TREE) $(BIN)/lint-imports

# Also installs what the optional tests need: a browser driver, Schemathesis and the sentence encoder.
dev: $(VENV)/installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ontocarve needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-service: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/installed-service $(VENV)/installed-test
