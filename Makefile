PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all lint peer

demo: .venv/.run
	$(BIN)/mien demo

test: .venv/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist loadfile -m "not full"

# The tests that `make test` leaves out, because they need more time or more software:
# PyTorch, which it installs, and the programs that .ci/run names.
test-all: test .venv/.train
	$(BIN)/pytest -q -m full

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# MediaPipe needs NumPy 1 and its own OpenCV, so the benchmarks run it in another environment.
peer: .venv/.dev
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --quiet mediapipe==0.10.21

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.train: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[train]"
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
