PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)
QUESTION := Who owns the vessel that damaged the export cable?

.PHONY: demo test test-standard lint docs standard compact

demo: standard
	$(BIN)/stackroom ingest sample_corpus/corpus --profile standard --library .stackroom-demo
	$(BIN)/stackroom ask "$(QUESTION)" --no-memory --profile standard --library .stackroom-demo

test: compact
	$(BIN)/pytest -ra

test-standard: standard
	$(BIN)/pytest -ra -m standard_models tests/test_standard_profile.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python scripts/command_reference.py

standard compact: $(INSTALLED)
	$(BIN)/stackroom models pull --profile $@

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[$(EXTRAS)]"
	touch $@
