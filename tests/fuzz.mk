# `make fuzz`. tests/fuzz/replay_test.c replays the seeds and the kept inputs without libFuzzer.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_CFLAGS := -O1 -g -Wno-pass-failed -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZED_DAEMON := $(filter-out %/load.o %/print.o,$(call objects,daemon/config daemon/http/query.c daemon/process/tcp.c))

$(BUILD)/tests/fuzz/replay_test: $(FUZZED_DAEMON)

$(BUILD)/bin/fuzzer: $(call objects,tests/fuzz/engine tests/fuzz/targets.c tests/fuzz/messages.c) $(FUZZED_DAEMON) \
		$(INTERNAL)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(PROGRAM_LIBS) -o $@

.PHONY: fuzz fuzz-keep fuzzer
# No target multiplies, so those loops, which are slow to compile, come from BUILD.
fuzzer:
	@$(DEPENDENCIES) install library programs optional lint fuzz
	@$(MAKE) $(SUBMAKE_FLAGS) --silent lib
	@$(MAKE) $(SUBMAKE_FLAGS) --silent $(BUILD)/fuzz/bin/fuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
		TEMPLATE_OBJECTS='$(TEMPLATE_OBJECTS)'

fuzz: fuzzer ## fuzz each parser, or those in FUZZ_TARGETS, for FUZZ_SECONDS; installs packages
	@tests/fuzz/fuzz.sh run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-keep: fuzzer ## renew the inputs that `make test` replays from what `make fuzz` has found
	@tests/fuzz/fuzz.sh keep $(BUILD)/fuzz
