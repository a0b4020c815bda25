# `make film`, `make studio` and `make test` each set up all that they need. The first two pass ARGS to their command.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SYSTEM := libegl1 libegl-mesa0 libgl1-mesa-dri libgl1
PIP := $(BIN)/pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt
# PYTHONDONTWRITEBYTECODE would leave the program slow to start. pip compiles on one core, takes in the libraries' own
# tests, and leaves out an editable package. As for pip, a library's file that cannot be compiled is no error.
COMPILE := $(BIN)/python -m compileall -q codescan_render \
	&& { $(BIN)/python -W ignore -m compileall -qq -j 0 -x '/site-packages/.*/tests/' $(VENV)/lib || true; }
# Gives the packages of its second argument, unless one of the programs of its first is on the path.
unless_found = $(if $(strip $(foreach program,$(1),$(shell command -v $(program)))),,$(2))

MYPY_PLATFORMS := mypy-win32 mypy-darwin

.PHONY: film studio test lint lint-python $(MYPY_PLATFORMS) lint-js system system-node system-test clean

film: $(VENV)/film.stamp | system
	$(BIN)/codescan-render film $(ARGS)

studio: $(VENV)/film.stamp | system
	$(BIN)/codescan-render studio $(ARGS)

# The files run in the order that tests/conftest.py gives them. BLAS threads would only spin against the other processes.
test: | system-node
	$(MAKE) --no-print-directory --jobs 4 system-test lint
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
	$(BIN)/codescan-render check
	$(BIN)/codescan-render check --script banknotes --out out/diff/banknotes
	$(BIN)/codescan-render check --script devices --out out/diff/devices

lint: lint-python $(MYPY_PLATFORMS) lint-js

lint-python: $(VENV)/test.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(MYPY_PLATFORMS): mypy-%: $(VENV)/test.stamp
	$(BIN)/mypy --platform $* --cache-dir .mypy_cache/$*

lint-js: node_modules/lint.stamp | system-node
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

system:
	@tools/install-system $(SYSTEM) $(shell $(PYTHON) -c 'import ensurepip' 2>/dev/null || echo python3 python3-venv)

system-node: system
	@tools/install-system $(call unless_found,npm,npm)

# The tests draw through a hidden window and through zink, check shaders with glslang, and open pages in two browsers.
# Playwright needs libatomic.
system-test: system-node
	@tools/install-system git xvfb xauth libglx-mesa0 mesa-vulkan-drivers libvulkan1 glslang-tools libatomic1 \
		$(call unless_found,chromium chromium-browser google-chrome,chromium) \
		$(call unless_found,firefox-esr firefox,firefox-esr libavcodec-extra)

$(BIN)/pip: | system
	$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/film.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	$(COMPILE)
	@touch $@

$(VENV)/test.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev,cluster]'
	$(COMPILE)
	@touch $@ $(VENV)/film.stamp

# package.json names exact versions, and those name exact versions of all that they need, so there is no lock file.
node_modules/lint.stamp: package.json | system-node
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

clean:
	rm -rf $(VENV) node_modules build *.egg-info
