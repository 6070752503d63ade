PYTHON ?= python3
BIN := .venv/bin
export NO_MKDOCS_2_WARNING := 1

.PHONY: site test test-oldest serve lint audit mutants bench

site: .venv/installed
	$(BIN)/mkdocs build

test: .venv/installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadgroup

# The package's own tests, with the oldest release of each dependency that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv .cache/oldest
	$(PYTHON) scripts/oldest.py > .cache/oldest/oldest.txt
	.cache/oldest/bin/pip install --quiet --requirement .cache/oldest/oldest.txt \
		beautifulsoup4 pytest pytest-xdist pycocotools scipy --editable .
	OPENBLAS_NUM_THREADS=1 .cache/oldest/bin/pytest -n auto tests/course_code course_code

serve: .venv/installed
	$(BIN)/mkdocs serve

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

audit: .venv/installed
	$(BIN)/python -m site_tools audit

mutants: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[mutants]"
	$(BIN)/mutmut run
	$(BIN)/mutmut results

bench: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[bench]"
	$(BIN)/python -m benchmarks.evaluation
	$(BIN)/python -m benchmarks.folders
	$(BIN)/python -m benchmarks.functions
	$(BIN)/python -m benchmarks.authoring

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
