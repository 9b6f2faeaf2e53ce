PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test soak bench compiled lint

lab: .venv/installed-lab
	$(BIN)/pellucid learn

test: .venv/installed-dev compiled
	$(BIN)/pytest -n 2 -rfEs

bench: .venv/installed-dev compiled
	$(BIN)/python -m benchmarks

# Even where Python is told to write no bytecode, as an installed package would have it.
compiled: .venv/installed-dev
	$(BIN)/python -m compileall -q lang kernel tiers

soak: .venv/installed-dev
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -n 2 -rfEs tests/properties

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

# A stamp records an installation, which is repeated only when pyproject.toml changes.
.venv/installed-lab: EXTRAS := lab
.venv/installed-dev: EXTRAS := lab,course,dev
.venv/installed-lab .venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$(EXTRAS)]'
	touch $@
