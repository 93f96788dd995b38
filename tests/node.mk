# The packages of tests/package.json, which only tests and linters need.

NODE_TOOL := tests/node_modules/.bin/
GENERATED_API := tests/node_modules/.generated
PRETTIER = $(NODE_TOOL)prettier --single-quote --print-width 130 --object-wrap collapse 'web/**/*.js' 'tests/**/*.js'

.PHONY: node-modules format-web lint-web test-web
node-modules: tests/node_modules/.package-lock.json
tests/node_modules/.package-lock.json: tests/package-lock.json
	@$(DEPENDENCIES) install browser
	cd tests && npm ci --silent --ignore-scripts --no-audit --no-fund

format-web: node-modules
	$(PRETTIER) --write --log-level warn

# The dashboard is type-checked against the daemon's own description of its answers.
lint-web: node-modules $(BUILD)/bin/spmvd
	@mkdir -p $(GENERATED_API)
	$(BUILD)/bin/spmvd --openapi > $(GENERATED_API)/openapi.json
	REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true $(NODE_TOOL)redocly lint --extends minimal \
		$(GENERATED_API)/openapi.json > $(GENERATED_API)/findings 2>&1 || { cat $(GENERATED_API)/findings; false; }
	$(NODE_TOOL)openapi-typescript $(GENERATED_API)/openapi.json --root-types --root-types-no-schema-prefix \
		--output $(GENERATED_API)/api.d.ts > /dev/null
	$(PRETTIER) --check --log-level warn
	$(NODE_TOOL)tsc --project tests
	$(NODE_TOOL)eslint --config tests/eslint.config.js web tests

test-web: ## drive the dashboard in Chromium, keeping pictures in SCREENSHOTS if that is set; installs packages
	@$(DEPENDENCIES) install library programs optional test browser
	@$(MAKE) $(SUBMAKE_FLAGS) --silent all node-modules $(BUILD)/tests/daemon/list_timings
	@BUILD=$(BUILD) TEST_LIMIT_SECONDS=900 tests/run.sh tests/web/browser.sh
