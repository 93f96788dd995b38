# The kernels, traced or not, are borrowed from the plain build: they take longest to compile, and the daemon's
# threads share nothing in them.

.PHONY: test-threads run-threads
test-threads: ## run a mixed load on a daemon under ThreadSanitizer; installs packages
	@$(DEPENDENCIES) install library programs optional test
	@$(MAKE) $(SUBMAKE_FLAGS) --silent run-threads

run-threads: all $(DAEMON_TEST_PROGRAMS)
	@$(MAKE) --no-print-directory $(BUILD)/threads/bin/spmvd BUILD=$(BUILD)/threads \
		CFLAGS='-O1 -g1 -fsanitize=thread' KERNEL_OBJECTS='$(KERNEL_OBJECTS)' TRACED_OBJECTS='$(TRACED_OBJECTS)'
	@BUILD=$(BUILD) tests/run.sh tests/daemon/threads.sh
