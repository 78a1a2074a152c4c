NA ?= 1-15
NB ?= 1-13
ALPHA ?= 0.05,0.01
OUT ?= output
PAPER ?= a4
TABLES ?=
VERDICTS ?= 100
VALUES ?= 30

# Sets of tables that take no options; each has a folder in OUT.
SETS := difference optimal stopping

WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
PIP := $(BIN)/pip$(if $(WINDOWS),.exe)

.PHONY: tables $(SETS) pdf site reference test lint bench

tables: .venv/has-run
	@$(BIN)/tablegen build tables --na "$(NA)" --nb "$(NB)" --alpha "$(ALPHA)" --out "$(OUT)"

$(SETS): .venv/has-run
	@$(BIN)/tablegen build $@ --out "$(OUT)/$@"

pdf: .venv/has-run
	@$(BIN)/tablegen build pdf $(TABLES) --paper "$(PAPER)" --out "$(OUT)"

site: .venv/has-run
	@if [ -f "$(OUT)/booklet.pdf" ]; then set -- --booklet "$(OUT)/booklet.pdf"; fi; \
	$(BIN)/tablegen build site --verdicts "$(VERDICTS)" --values "$(VALUES)" --out "$(OUT)/site" "$$@"

reference: .venv/has-dev
	$(BIN)/python -m docs.reference

test: .venv/has-dev
	$(BIN)/pytest -n auto

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

$(PIP):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	  "tablegen needs Python 3.11 or later: run make PYTHON=/path/to/python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-run: pyproject.toml | $(PIP)
	$(PIP) install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml | $(PIP)
	$(PIP) install --quiet --disable-pip-version-check --editable ".[plot,$*]"
	@touch $@ .venv/has-run
