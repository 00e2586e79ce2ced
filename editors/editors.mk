EDITORS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kwlsp-editors
EXTENSION := editors/vscode
NODE_READY := $(EXTENSION)/node_modules/.package-lock.json
WITH_EDITORS := PATH="$(EDITORS)/bin:$$PATH" KWLSP="$(abspath $(BIN))/kwlsp"
SUITES ?= *
# The machine's own npm if it has one, else the one that comes with code-server.
NPM := cd $(EXTENSION) && PATH="$$PATH:$(EDITORS)/bin" npm

.PHONY: vsix lint-editors test-editors test-terminal-editors test-vscode screenshot install-editors

vsix: $(READY) $(NODE_READY)
	rm -rf $(EXTENSION)/server
	$(BIN)/python -m hatchling build --target wheel --directory $(EXTENSION)/server
	mkdir -p dist
	$(NPM) run --silent package

lint-editors: $(NODE_READY)
	$(NPM) run --silent lint

test-editors: test-terminal-editors test-vscode

test-terminal-editors: install-editors $(READY)
	PATH="$(EDITORS)-nvim-0.11/bin:$$PATH" KWLSP="$(abspath $(BIN))/kwlsp" sh editors/tests/nvim.sh
	$(WITH_EDITORS) sh editors/tests/nvim.sh
	$(WITH_EDITORS) sh editors/tests/helix.sh

test-vscode: install-editors vsix
	$(WITH_EDITORS) node --no-warnings --test --test-concurrency=1 --test-reporter=spec $(SUITES:%=$(EXTENSION)/test/%.test.mjs)

screenshot: install-editors vsix
	$(WITH_EDITORS) node $(EXTENSION)/test/screenshot.mjs docs/screenshot.png

install-editors:
	sh editors/tests/install.sh "$(EDITORS)"

$(NODE_READY): $(EXTENSION)/package-lock.json
	command -v npm >/dev/null || sh editors/tests/install.sh "$(EDITORS)"
	$(NPM) ci --ignore-scripts --no-audit --no-fund --loglevel=error
