# The program behind tests/trace/*.sh and the figures in docs/traces.md.

TRACE_DRIVER := $(BUILD)/tests/trace/driver
$(TRACE_DRIVER): $(call objects,tests/trace/driver $(addprefix client/command/,advice/explain/trace_print.c cli/table.c cli/output.c)) $(INTERNAL)
	@mkdir -p $(@D)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

test-programs: $(if $(findstring $(TESTS),$(wildcard tests/trace/*_test.sh))$(if $(TESTS),,all),$(TRACE_DRIVER))

TRACE_KERNEL ?= csr/plain
TRACE_THREADS ?= 2

.PHONY: bench-trace
bench-trace: $(TRACE_DRIVER) ## time a trace of each file in MATRICES; TRACE_KERNEL=name, TRACE_THREADS=count
	@for file in $(MATRICES); do \
		$< time "$$file" $(TRACE_KERNEL) $(TRACE_THREADS) 0 32768,64,8,1 1048576,64,8,1 33554432,64,16,8 || exit; done
