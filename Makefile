PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint benchmarks samples

demo: .venv/.demo
	$(BIN)/harness demo

test: .venv/.test
	$(BIN)/python -m pytest --quiet --numprocesses auto --dist loadfile

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.test
	$(BIN)/python -m benchmarks $(ONLY)

# Rebuilds what is committed under runs/ and reports/, and docs/commands.md.
samples: .venv/.test
	$(BIN)/python -m scripts.samples
	$(BIN)/python -m scripts.commands

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[neural]'
	touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[neural,linguistic,cluster,test]'
	touch $@

.venv/.lint: .venv/.test
	$(INSTALL) '.[lint]'
	touch $@
