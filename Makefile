PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)
QUESTION := Who owns the vessel that damaged the export cable?

.PHONY: demo test lint docs models

demo: models
	$(BIN)/stackroom ingest sample_corpus/corpus --profile compact --library .stackroom-demo
	$(BIN)/stackroom ask "$(QUESTION)" --no-memory --profile compact --library .stackroom-demo

test: models
	$(BIN)/pytest -ra

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python scripts/command_reference.py

models: $(INSTALLED)
	$(BIN)/stackroom models pull --profile compact

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[$(EXTRAS)]"
	touch $@
