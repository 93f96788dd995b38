# Tests of what is shipped. They are too slow for `make test`, so their scripts are not named *_test.sh.

.PHONY: test-service test-packages test-container test-minimal test-conda minimal
test-service: test-packages ## check the Debian packages, and use them in a container with systemd; installs packages
	@$(MAKE) --no-print-directory test-container

# The container's root folder is made meanwhile.
test-packages: deb
	@$(DEPENDENCIES) install service
	@BUILD=$(BUILD) tests/run.sh tests/service/packages.sh tests/service/root.sh

# After test-packages.
test-container:
	@$(MAKE) $(SUBMAKE_FLAGS) --silent $(BUILD)/tests/daemon/list_timings
	@BUILD=$(BUILD) tests/run.sh tests/service/service.sh

# An object is the same whatever is left out, so this borrows those of BUILD and only links again.
MINIMAL := $(BUILD)/minimal
MINIMAL_SOURCES := $(filter-out $(foreach name,$(OPTIONAL),%_with_$(name).c), \
	$(call sources,kernels profiler store daemon client/lib client/command client/solvers tests/daemon/programs))

minimal: $(TEMPLATE_OBJECTS) $(MINIMAL_SOURCES:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(MINIMAL) && ln -sfn ../obj $(MINIMAL)/obj
	@$(MAKE) --no-print-directory $(addprefix $(MINIMAL)/,bin/spmv bin/spmvd tests/daemon/list_timings) \
		BUILD=$(MINIMAL) INTERNAL=$(MINIMAL)/libinternal.a WITHOUT='$(OPTIONAL)' CHART_JS=

test-minimal: ## build without any optional library, and check what each feature then says; installs packages
	@$(DEPENDENCIES) install library programs test
	@$(MAKE) $(SUBMAKE_FLAGS) --silent minimal
	@BUILD=$(MINIMAL) OPTIONAL='$(OPTIONAL)' tests/run.sh tests/packaging/minimal.sh

test-conda: ## build, install and run with all dependencies from conda-forge; needs micromamba
	packaging/conda/try.sh $(BUILD)/conda
