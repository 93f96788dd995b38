# The programs of tests/cluster/petsc*_check.sh, and `make bench-petsc`.

PETSC_TESTS := $(addprefix $(BUILD)/tests/cluster/petsc_,products lifetime derived writes)
PETSC_BENCH := $(BUILD)/bench/petsc
petsc_test_objects = $(1:%=$(BUILD)/obj/tests/cluster/petsc/%.o)
# For tests/cluster/petsc/fixture.c.
PETSC_COUNTED := spmv_plan_create spmv_plan_update_values spmv_plan_destroy spmv_apply

$(PETSC_TESTS) $(PETSC_BENCH): private override CC = $(MPICC)
$(PETSC_TESTS): $(BUILD)/tests/cluster/petsc_%: $(call petsc_test_objects,% fixture changes) $(PETSC_OBJECTS) \
		$(PETSC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(PETSC_COUNTED:%=-Wl,--wrap=%) $(PETSC_PROGRAM_LIBS) -o $@

$(PETSC_BENCH): $(call petsc_test_objects,bench halo) $(LINKS_OBJECTS) $(INTERNAL) $(PETSC_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(PETSC_PROGRAM_LIBS) $(INTERNAL) $(PROGRAM_LIBS) -o $@

cluster-programs: $(if $(HAS_PETSC),$(PETSC_TESTS) $(PETSC_BENCH))

RANKS ?= 2
PETSC_BENCH_FILES = $(or $(wildcard $(SUITE)/large/*.petsc),$(wildcard $(SUITE)/*.petsc),$(SUITE))

.PHONY: bench-petsc
bench-petsc: $(PETSC_BENCH) ## time MatMult on RANKS=2 beside PETSc's AIJ; SUITE=folder or files
	@[ -n "$(SUITE)" ] || { echo "Set SUITE to a folder of *.petsc files." >&2; exit 2; }
	@SPMV_SOCKET=none BIND_TO=core tests/cluster/launch.sh $(RANKS) $< $(PETSC_BENCH_FILES) \
		-spmv_expected_calls 100000 $(BENCH_FLAGS)
