PYTHON ?= python3
EXPERIMENT ?= sweep
TESTS ?= engines compose distribution
BIN := .venv/bin

.PHONY: demo bench perf test test-fast test-cluster test-features test-slow test-faults lint lock reference

# FLAGS go to `hivebench run`, as in: make bench FLAGS="--rounds 1 --backend docker"
demo: .venv/installed
	@$(BIN)/hivebench run demo $(FLAGS)

bench: .venv/installed
	@$(BIN)/hivebench run "$(EXPERIMENT)" $(FLAGS)

perf: .venv/installed
	@$(BIN)/python benchmarks/perf.py $(FLAGS)

test: lint
	$(BIN)/pytest

test-fast: lint
	$(BIN)/pytest -m "not cluster and not faults"

# The tests that depend on the back end: make test-cluster BACKEND=docker
test-cluster: .venv/installed
	HIVEBENCH_TEST_BACKEND=$(BACKEND) $(BIN)/pytest -m cluster $(addprefix tests/on_cluster/test_,$(TESTS:=.py))

test-features: .venv/installed
	$(BIN)/pytest -m features

test-slow: .venv/installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python gssapi
	$(BIN)/pytest -m slow

test-faults: .venv/installed
	$(BIN)/pytest -m faults

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Both are generated from the experiment's models.
reference: .venv/installed
	$(BIN)/python -m hivebench.experiment.manual schema > workloads/experiment.schema.json
	$(BIN)/python -m hivebench.experiment.manual page > docs/reference.md

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header pyproject.toml -o requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hivebench needs Python 3.11 or later: set PYTHON")'
	@echo "Installing hivebench into .venv"
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock uv
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.lock --editable .
ifdef PYTHONDONTWRITEBYTECODE
	@# Otherwise every command would compile its libraries anew, which takes seconds.
	@$(BIN)/python -m compileall -qq -j0 -x '/tests?/' .venv/lib harness || true
endif
	@touch $@
