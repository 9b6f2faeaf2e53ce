PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint

lab: .venv/installed-lab
	$(BIN)/pellucid learn

test: .venv/installed-dev
	$(BIN)/pytest -n 2 -rfEs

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
