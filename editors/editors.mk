EDITORS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kwlsp-editors
EXTENSION := editors/vscode
NODE_READY := $(EXTENSION)/node_modules/.package-lock.json
WITH_EDITORS := PATH="$(EDITORS)/bin:$$PATH" KWLSP="$(abspath $(BIN))/kwlsp"
# The machine's own npm if it has one, else the one that comes with code-server.
NPM := cd $(EXTENSION) && PATH="$$PATH:$(EDITORS)/bin" npm

SUITES ?= $(patsubst $(EXTENSION)/test/%.test.mjs,%,$(wildcard $(EXTENSION)/test/*.test.mjs))
# These start a VS Code of their own. The others share one, and so run in a second process beside them.
UNSHARED := folders install
# $(call run-suites,NAMES)
run-suites = $(if $(1),$(WITH_EDITORS) node --no-warnings --test --experimental-test-isolation=none --test-reporter=spec \
	$(1:%=$(EXTENSION)/test/%.test.mjs))

.PHONY: vsix lint-editors test-editors test-terminal-editors test-vscode vscode-shared vscode-unshared screenshot \
	install-editors

vsix: $(READY) $(NODE_READY)
	rm -rf $(EXTENSION)/server
	$(BIN)/python -m hatchling build --target wheel --directory $(EXTENSION)/server
	mkdir -p dist
	$(NPM) run --silent package

lint-editors: $(NODE_READY)
	$(NPM) run --silent lint

test-editors:
	$(MAKE) --jobs=3 --output-sync --no-print-directory test-vscode test-terminal-editors

test-terminal-editors: install-editors $(READY)
	PATH="$(EDITORS)-nvim-0.11/bin:$$PATH" KWLSP="$(abspath $(BIN))/kwlsp" sh editors/tests/nvim.sh
	$(WITH_EDITORS) sh editors/tests/nvim.sh
	$(WITH_EDITORS) sh editors/tests/helix.sh
	$(WITH_EDITORS) sh editors/tests/emacs.sh Eglot
	$(WITH_EDITORS) sh editors/tests/vim.sh
	$(if $(LSP_MODE),$(WITH_EDITORS) sh editors/tests/emacs.sh lsp-mode)
	$(if $(VIM_LSP),$(WITH_EDITORS) sh editors/tests/vim.sh "$(abspath $(VIM_LSP))")

test-vscode: vscode-shared vscode-unshared

vscode-shared: install-editors vsix
	$(call run-suites,$(filter-out $(UNSHARED),$(SUITES)))

vscode-unshared: install-editors vsix
	$(call run-suites,$(filter $(UNSHARED),$(SUITES)))

screenshot: install-editors vsix
	$(WITH_EDITORS) node $(EXTENSION)/test/screenshot.mjs docs/screenshot.png

install-editors:
	sh editors/tests/install.sh "$(EDITORS)"

$(NODE_READY): $(EXTENSION)/package-lock.json | $(if $(shell command -v npm),,install-editors)
	$(NPM) ci --ignore-scripts --no-audit --no-fund --loglevel=error
