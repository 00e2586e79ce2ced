PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/ready
WINE_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kwlsp-wine

# With this set, each start of a server that a test has installed would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-windows lint lock accuracy bench growth

demo: $(READY)
	@$(BIN)/python -m tools.demo

test: $(READY)
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

test-windows:
	PYTHON="$(PYTHON)" tools/windows.sh "$(WINE_DIR)" $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: $(READY)
	$(BIN)/python -m tools.accuracy $(SECTION) $(if $(BOOK),--book "$(BOOK)")

bench: $(READY)
	$(BIN)/python -m tools.bench $(if $(BOOK),--book "$(BOOK)") $(if $(AGAINST),--against "$(AGAINST)")

growth: $(READY)
	$(BIN)/python -m tools.bench.growth $(ROWS)

lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml -o requirements-dev.txt

# The pip that comes with Python 3.11 takes twice as long as a current one.
$(READY): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv --upgrade-deps $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps -r requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q kwlsp
	touch $@

-include editors/editors.mk
