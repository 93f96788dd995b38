# Tests are found by name: tests/AREA/*_test.c is a cmocka program and tests/AREA/*_test.sh a script.
# The other C files of an area are helpers, linked into each of its programs. See docs/development.md.

TESTS ?=
TEST_SOURCES := $(sort $(wildcard tests/*/*_test.c))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
TEST_SCRIPTS := $(sort $(wildcard tests/*/*_test.sh))
SUPPORT_OBJECTS := $(call objects,tests/support)

area_helpers = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %_test.c,$(wildcard $(dir $(1))*.c)))
selected = $(foreach test,$(1),$(if $(TESTS),$(if $(findstring $(TESTS),$(test)),$(test)),$(test)))
SELECTED_TESTS := $(addprefix $(BUILD)/,$(call selected,$(TEST_SOURCES:.c=))) $(call selected,$(TEST_SCRIPTS))

$(foreach source,$(TEST_SOURCES),$(eval $(BUILD)/$(source:.c=): $(call area_helpers,$(source))))
$(TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(SUPPORT_OBJECTS) $(INTERNAL)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(INTERNAL) $(PROGRAM_LIBS) $(call libs,cmocka) -o $@

# For tests/library/meter.c.
METERED := malloc calloc aligned_alloc free mmap munmap
$(BUILD)/tests/library/%: private LINK += $(METERED:%=-Wl,--wrap=%)

# A locale with a decimal comma. Where it cannot be compiled, the tests that use it are skipped.
$(TEST_PROGRAMS): | $(BUILD)/tests/locales/de_DE.UTF-8
$(BUILD)/tests/locales/de_DE.UTF-8:
	@mkdir -p $(@D)
	-localedef --inputfile=de_DE --charmap=UTF-8 $@

# The harness links no package, so that it can be cross-compiled.
HARNESS := $(BUILD)/tests/kernels/harness
$(HARNESS): $(call objects,tests/kernels) $(SUPPORT_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@

.PHONY: test test-sanitize test-emulated test-huge test-programs run-tests harness
harness: $(HARNESS)

PRODUCT_SCRIPTS = $(filter-out tests/kernels/%,$(filter %.sh,$(SELECTED_TESTS)))

# What the selected tests need. Another tests/*.mk may add to it.
test-programs: $(SELECTED_TESTS) $(if $(filter tests/kernels/%,$(SELECTED_TESTS)),$(HARNESS)) \
	$(if $(PRODUCT_SCRIPTS),all)

# Tests that install run side by side, so they must find nothing left to build.
run-tests: test-programs $(if $(PRODUCT_SCRIPTS),man)
	@BUILD=$(BUILD) tests/run.sh $(SELECTED_TESTS)

test: ## run the tests, or with TESTS=text those whose path holds it; installs packages
	@$(DEPENDENCIES) install library programs optional test
	@echo "Building the tests in $(BUILD)/."
	@$(MAKE) $(SUBMAKE_FLAGS) --silent run-tests

test-huge: $(BUILD)/tests/library/offsets_test ## check a matrix of over 2^31 entries; needs 14 GB of memory
	SPMV_SOCKET=none $< --in-memory

SANITIZE_CFLAGS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# The templates unroll into a great many checks. They compile in half the time if UBSan traps there, with no
# message prepared for each, and if GCC leaves out the passes that are slowest on such functions.
SLOW_GCC_PASSES := tree-pta move-loop-invariants forward-propagate ivopts shrink-wrap dse
SANITIZE_TEMPLATE_CFLAGS = -fsanitize-undefined-trap-on-error \
	$(if $(findstring __clang__,$(shell $(CC) -dM -E -x c /dev/null)),,$(SLOW_GCC_PASSES:%=-fno-%))
$(TEMPLATE_OBJECTS): private COMPILE += $(TEMPLATE_CFLAGS)

# Kernels that this processor cannot run come from BUILD, and so do the traced ones, which are never sanitized.
UNRUNNABLE := $(if $(shell grep -m 1 avx512f /proc/cpuinfo),,$(filter %.avx512.o,$(TEMPLATE_OBJECTS)))
SANITIZED_TEMPLATES := $(patsubst $(BUILD)/%,$(BUILD)/sanitize/%,$(filter-out $(UNRUNNABLE),$(TEMPLATE_OBJECTS)))
# A program at a fixed address starts without relocating the sanitizers' tables.
SANITIZED = BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_CFLAGS)' TEMPLATE_CFLAGS='$(SANITIZE_TEMPLATE_CFLAGS)' \
	LDFLAGS='$(LDFLAGS) -no-pie' TEMPLATE_OBJECTS='$(SANITIZED_TEMPLATES) $(UNRUNNABLE)' TRACED_OBJECTS='$(TRACED_OBJECTS)'

.PHONY: sanitized-programs
sanitized-programs: $(UNRUNNABLE) $(TRACED_OBJECTS)
	@$(MAKE) --no-print-directory test-programs $(SANITIZED)

# Aborting tells a sanitizer's finding from the status 1 of bad input. ASan prints the stack of a trap.
test-sanitize: ## run the tests under ASan and UBSan; installs packages
	@$(DEPENDENCIES) install library programs optional test
	@echo "Building the tests in $(BUILD)/sanitize/."
	@$(MAKE) $(SUBMAKE_FLAGS) --silent sanitized-programs
	@ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1:handle_sigill=1 \
		UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 HARNESS_OPTIONS=--quick \
		$(MAKE) $(SUBMAKE_FLAGS) --silent run-tests $(SANITIZED)

emulate = echo "Under $(2):" && BUILD=$(1) EMULATOR='$(2)' HARNESS_OPTIONS=--quick \
	tests/run.sh tests/kernels/contract_test.sh

.PHONY: emulated-programs run-nehalem run-aarch64
emulated-programs: harness
	@$(MAKE) --no-print-directory harness BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc PACKAGE_CFLAGS= \
		CFLAGS='$(CFLAGS) -g0'

run-nehalem: emulated-programs
	@$(call emulate,$(BUILD),qemu-x86_64 -cpu Nehalem)

run-aarch64: emulated-programs
	@$(call emulate,$(BUILD)/aarch64,qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu cortex-a72)

test-emulated: ## on x86-64, run the kernel harness as aarch64 and without AVX; installs packages
	@$(DEPENDENCIES) install library emulate
	@$(MAKE) $(SUBMAKE_FLAGS) --silent --output-sync run-aarch64 run-nehalem
