PYTHON ?= python3
VENV ?= .venv
# Most tests wait for a crawl, so they want more workers than there are cores.
WORKERS ?= 6

NPM := $(addprefix $(VENV)/npm/,docsify@4.13.1 vue@3.5.13 jquery@3.7.1 datatables.net@2.3.2)
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: help demo test lint bench

help:
	@echo "make demo    crawl an example shop on this machine"
	@echo "make test    run the tests; ARGS='-k robots' passes options to pytest"
	@echo "make lint    check style, types and imports"
	@echo "make bench   measure speed"

demo: $(VENV)/.runtime
	@$(BIN)/python -m examples.demo

test: $(VENV)/.dev $(NPM)
	$(BIN)/python -m pytest -n $(WORKERS) --dist worksteal $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.runtime: requirements.txt | $(BIN)/python
	$(INSTALL) -r $<
	@touch $@

$(VENV)/.dev: requirements-dev.txt requirements.txt | $(BIN)/python
	$(INSTALL) -r $<
	@touch $@

# The tests crawl sites that run on these. Without one they skip its site, except in CI.
$(VENV)/npm/%: | $(BIN)/python
	-mkdir -p $(@D) && cd $(@D) && file=$$(npm pack --silent $*) \
		&& tar xzf $$file && rm $$file && mv package $*

$(VENV)/.bench: benchmarks/requirements.txt $(VENV)/.dev
	$(INSTALL) -r $<
	@touch $@
