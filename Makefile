PYTHON ?= python3
PHONE ?= ios
BIN := $(if $(filter Windows_NT,$(OS)),.venv/Scripts,.venv/bin)

.PHONY: demo test test-slow test-all lint

demo: .venv/installed
	$(BIN)/physiclaw demo --platform $(PHONE)

test: .venv/installed
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

# Three at once on two cores, since many of the slow tests wait in real time.
test-slow: .venv/installed
	$(BIN)/pytest -n 3 --dist worksteal -m slow

test-all: test test-slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
