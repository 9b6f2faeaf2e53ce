PYTHON ?= python3
BIN := .venv/bin
PYTEST := pytest -n 2 --dist worksteal -rfEs
# A quick test that hangs shows its stack, and fails.
HANG_REPORT := -o faulthandler_timeout=120 -o faulthandler_exit_on_timeout=true
# A browser has races of its own, so a test there gets a second try. The summary names each that needed one.
BROWSER_PYTEST := $(PYTEST) --reruns 1 -rfEsR
EXTENSION := kernel/labextension
BUILT_EXTENSION := kernel/pellucid_kernel/labextensions
CONDA_PYTHON := .venv/newest/bin/python
NEWEST_PYTHON ?= $(CONDA_PYTHON)
# Starts a command that needs a folder outside the checkout.
WITH_SCRATCH := set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT;

.PHONY: lab test test-slow test-marked test-browser test-floor test-newest soak bench compiled lint extension check-extension

lab: .venv/installed-lab
	$(BIN)/pellucid learn

test: .venv/installed-dev compiled
	$(BIN)/$(PYTEST) $(HANG_REPORT) -m "not slow"

test-slow: check-extension test-marked test-browser test-floor test-newest

test-marked: .venv/installed-dev compiled
	$(BIN)/$(PYTEST) -m slow --ignore tests/browser

# Jupyter and the kernel come from the wheel, as a user's do.
test-browser: .venv/installed-dev
	$(WITH_SCRATCH) \
	$(PYTHON) -m venv "$$scratch"; \
	"$$scratch/bin/python" -m pip install --quiet '.[lab,site]' notebook; \
	JUPYTER_UNDER_TEST="$$scratch/bin/python" $(BIN)/$(BROWSER_PYTEST) --dist loadfile tests/browser

# The oldest JupyterLab that pyproject.toml allows. Its own completer miscounts after an emoji.
test-floor: .venv/installed-dev
	$(WITH_SCRATCH) \
	$(PYTHON) -m venv "$$scratch"; \
	"$$scratch/bin/python" -m pip install --quiet '.[lab]' $$(grep -o 'jupyterlab>=[0-9.]*' pyproject.toml | tr '>' '='); \
	JUPYTER_UNDER_TEST="$$scratch/bin/python" $(BIN)/$(BROWSER_PYTEST) -k "not emoji" tests/browser/test_appearance.py tests/browser/test_lessons.py

test-newest: | $(filter $(CONDA_PYTHON),$(NEWEST_PYTHON))
	$(WITH_SCRATCH) \
	$(NEWEST_PYTHON) -m venv "$$scratch"; \
	"$$scratch/bin/python" -m pip install --quiet --editable '.[test]'; \
	"$$scratch/bin/python" -m compileall -q lang kernel/pellucid_kernel tiers; \
	"$$scratch"/bin/$(PYTEST) $(HANG_REPORT) -m "not slow" tests/language tests/kernel

bench: .venv/installed-dev compiled
	$(BIN)/python -m benchmarks

# Even where Python is told to write no bytecode, as an installed package would have it.
compiled: .venv/installed-dev
	$(BIN)/python -m compileall -q lang kernel/pellucid_kernel tiers

soak: .venv/installed-dev
	HYPOTHESIS_PROFILE=long $(BIN)/$(PYTEST) tests/properties

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

extension: $(EXTENSION)/node_modules/.package-lock.json
	npm --prefix $(EXTENSION) run build

# Building checks the types.
check-extension: $(EXTENSION)/node_modules/.package-lock.json
	npm --prefix $(EXTENSION) run lint
	$(WITH_SCRATCH) \
	cp -R $(BUILT_EXTENSION) "$$scratch/before"; \
	npm --prefix $(EXTENSION) run build; \
	diff -rq "$$scratch/before" $(BUILT_EXTENSION) || { echo "$(BUILT_EXTENSION) was out of date: commit it."; exit 1; }

$(EXTENSION)/node_modules/.package-lock.json: $(EXTENSION)/package-lock.json
	npm --prefix $(EXTENSION) ci --ignore-scripts

$(CONDA_PYTHON): | $(BIN)/python
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/newest" --channel conda-forge python

$(BIN)/python:
	$(PYTHON) -m venv .venv

# A stamp records an installation, which is repeated only when something changes that pip copies or reads.
INSTALLED_FROM := pyproject.toml $(wildcard kernel/kernelspec/* kernel/server_config/* kernel/pellucid_kernel/logos/*)
.venv/installed-lab: EXTRAS := lab
.venv/installed-dev: EXTRAS := lab,course,site,dev
.venv/installed-lab .venv/installed-dev: $(INSTALLED_FROM) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$(EXTRAS)]'
	touch $@
