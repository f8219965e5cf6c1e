PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint wheel-check reference

demo: .venv/.product
	$(BIN)/grade examples/homework/submission.py

test: .venv/.development
	$(BIN)/pytest --numprocesses auto

lint: .venv/.development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/.development
	$(BIN)/python .ci/check_wheel.py

reference: .venv/.product
	$(BIN)/grade list --markdown > docs/reference.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev,cluster,wasm]"
	touch $@ .venv/.product
