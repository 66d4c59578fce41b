PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# mypy and import-linter need the three source folders laid out as the wheel has them.
TREE := $(VENV)/source
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile
# uv installs in seconds. It does not read pip's configuration, so pip is tried when it fails.
install = { command -v uv >/dev/null && uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '$(1)'; } \
	|| $(BIN)/python -m pip install --quiet --editable '$(1)'
# The tests start hundreds of processes, which would each compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint dev

run: $(VENV)/installed-service
	$(BIN)/ontocarve serve --example

test: $(VENV)/installed-test
	$(PYTEST) -m 'not slow'

# Crashes, installs, the browser, oracles and the corpus. Each skips without the programs that .ci/run installs.
test-slow: $(VENV)/installed-dev
	$(PYTEST) -m slow

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TREE) && mkdir -p $(TREE)/ontocarve && cp -rp app/* workers migrations $(TREE)/ontocarve
	MYPYPATH=$(TREE) $(BIN)/mypy
	PYTHONPATH=$(TREE) $(BIN)/lint-imports

dev: $(VENV)/installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ontocarve needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-service: pyproject.toml | $(BIN)/python
	@echo "Installing into $(VENV)"
	@$(call install,.)
	@touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	@echo "Installing into $(VENV), with the extra '$*'"
	@$(call install,.[$*])
	@touch $@ $(VENV)/installed-service $(VENV)/installed-test
