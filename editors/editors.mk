EDITORS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kwlsp-editors
EXTENSION := editors/vscode
NODE_READY := $(EXTENSION)/node_modules/.package-lock.json
WITH_EDITORS := PATH="$(EDITORS)/bin:$$PATH" KWLSP="$(abspath $(BIN))/kwlsp"
# The machine's own npm if it has one, else the one that comes with code-server.
NPM := cd $(EXTENSION) && PATH="$$PATH:$(EDITORS)/bin" npm

.PHONY: vsix lint-editors test-editors screenshot install-editors

vsix: $(READY) $(NODE_READY)
	rm -rf $(EXTENSION)/server
	$(BIN)/python -m hatchling build --target wheel --directory $(EXTENSION)/server
	mkdir -p dist
	$(NPM) run --silent package

lint-editors: $(NODE_READY)
	$(NPM) run --silent lint

test-editors: install-editors vsix
	$(WITH_EDITORS) sh editors/tests/nvim.sh
	$(WITH_EDITORS) sh editors/tests/helix.sh
	$(WITH_EDITORS) node --test-reporter=spec $(EXTENSION)/test/extension.test.mjs

screenshot: install-editors vsix
	$(WITH_EDITORS) node $(EXTENSION)/test/screenshot.mjs docs/screenshot.png

install-editors:
	sh editors/tests/install.sh "$(EDITORS)"

$(NODE_READY): $(EXTENSION)/package-lock.json
	command -v npm >/dev/null || sh editors/tests/install.sh "$(EDITORS)"
	$(NPM) ci --ignore-scripts --no-audit --no-fund --loglevel=error
