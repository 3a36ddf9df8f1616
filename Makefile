PYTHON ?= python3
EXTRAS ?= dev
# Converting needs no GPU, and on Linux PyPI's torch brings gigabytes of CUDA. Empty skips this index.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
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
	@# Whoever has told pip where packages come from is not sent elsewhere.
	if [ -n "$(TORCH_INDEX)" ] && ! $(BIN)/pip config list | grep -q -e index-url -e no-index; then \
		$(BIN)/pip install --no-deps --retries 1 --index-url "$(TORCH_INDEX)" "torch>=2.9" torchvision || \
		echo "Going on with PyPI's torch, as its CPU build cannot be had."; \
	fi
	$(BIN)/pip install --editable ".[$(EXTRAS:%=%,)convert]"
	touch $@
