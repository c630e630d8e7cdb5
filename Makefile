PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint train

demo: $(VENV)/.has-package
	$(BIN)/listcrawl demo

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto $(PYTEST_ARGS)

lint: $(VENV)/.has-lint $(VENV)/.has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every learned file of the package, then the cross-validated figures. It takes about 75 minutes on one core, and resumes.
# The allocator's settings keep PyTorch from handing its memory back after each step, which glibc makes slow.
train: export OPENBLAS_NUM_THREADS = 1
train: export OMP_NUM_THREADS = 1
train: export MALLOC_MMAP_THRESHOLD_ = 1000000000
train: export MALLOC_TRIM_THRESHOLD_ = 1000000000
train: $(VENV)/.has-train
	$(BIN)/python -m training.segment.train
	$(BIN)/python -m training.cards.train
	$(BIN)/python -m training.pages.train
	$(BIN)/python -m training.naming.train
	$(BIN)/python -m training.examples.train
	$(BIN)/python -m training.cross_validate

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

# One stamp for each extra of pyproject.toml, as in `make .venv/.has-servers`.
$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
