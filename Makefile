PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
FOR_DEMO := .venv/.installed-for-demo
PEER := .peer/.installed
FLOORS := .floors/.installed
TORCH := $(shell grep -m 1 -o 'torch==[0-9.]*' pyproject.toml)

.PHONY: test lint floors drills fuzz demo bench accuracy

# The tools are installed without bytecode, so Python must be free to keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

# Each process starts servers of its own, so they cannot share the one at HYGM_TEST_URI.
PROCESSES ?= $(if $(HYGM_TEST_URI),0,2)
IN_PARALLEL := --numprocesses=$(PROCESSES) --dist=worksteal

test: lint
	$(BIN)/pytest $(IN_PARALLEL)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers=2
	$(BIN)/lint-imports --no-cache

floors: $(FLOORS)
	.floors/bin/pytest $(IN_PARALLEL) $(ARGS)

drills: $(INSTALLED)
	$(BIN)/pytest tests/drills --override-ini=addopts=--import-mode=importlib -ra

FUZZ_SECONDS ?= 600
fuzz: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	$(BIN)/python -m tests.fuzz.arguments .fuzz/arguments -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.files .fuzz/files -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.routes $(FUZZ_SECONDS)

demo: $(FOR_DEMO)
	$(BIN)/hygm demo

bench: $(INSTALLED) $(PEER)
	$(BIN)/python benchmarks/speed.py $(ARGS)

# Every figure is printed, even if an earlier one misses its target.
accuracy: $(INSTALLED) $(PEER)
	status=0; \
	for name in claims stance references default_ontology recall; do \
		$(BIN)/python benchmarks/$$name.py || status=1; \
	done; \
	$(BIN)/python benchmarks/accuracy.py $(ARGS) && exit $$status

# The peer pins other versions of gliner2 and transformers. It gets the same torch as ours.
$(PEER): | $(INSTALLED)
	$(PYTHON) -m venv .peer
	.peer/bin/pip install --quiet unstructured2graph==0.7.1 "$$($(BIN)/pip freeze | grep -o '^torch==[0-9.]*')"
	touch $@

# Ray is left out, because it would lift FastAPI and protobuf off their floors. The test tools move nothing.
$(FLOORS): pyproject.toml
	$(PYTHON) -m venv --clear .floors
	.floors/bin/pip install --quiet uv
	.floors/bin/uv pip install --quiet --python .floors --resolution lowest-direct --editable '.[owl,sidecar,view]'
	.floors/bin/uv pip install --quiet --python .floors --editable '.[test]'
	touch $@

$(FOR_DEMO): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[demo]'
	touch $@

# uv is several times faster than pip, but does not read pip's settings. So pip installs torch, which those settings
# may point at a CPU build, and pip also takes over if uv fails, as it does behind a mirror that only pip knows.
$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --no-deps uv $(TORCH)
	$(BIN)/uv pip install --quiet --python .venv --editable '.[dev]' || $(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
