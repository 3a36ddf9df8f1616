PYTHON ?= python3
BIN := .venv/bin
QUESTION := Who owns the vessel that damaged the export cable?

.PHONY: demo test lint models

demo: models
	$(BIN)/stackroom ingest sample_corpus/corpus --profile compact --library .stackroom-demo
	$(BIN)/stackroom ask "$(QUESTION)" --profile compact --library .stackroom-demo

test: models
	$(BIN)/pytest -ra

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: .venv/installed
	$(BIN)/stackroom models pull --profile compact

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[dev]"
	touch $@
