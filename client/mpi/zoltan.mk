# spmv-zoltan, which `make mpi` builds where it finds Zoltan's header. These are Debian's places; for a Zoltan
# of its own, set ZOLTAN_CFLAGS=-I.../include ZOLTAN_LIBS='-L.../lib -lzoltan'.

ZOLTAN_CFLAGS ?= $(addprefix -isystem,$(wildcard /usr/include/trilinos))
ZOLTAN_LIBS ?= $(if $(wildcard /usr/include/trilinos/zoltan.h),-ltrilinos_zoltan,-lzoltan)
HAS_ZOLTAN := $(shell $(CC) $(CPPFLAGS) $(ZOLTAN_CFLAGS) -E -include Zoltan_config.h -x c /dev/null >/dev/null 2>&1 && echo yes)

ifeq ($(HAS_ZOLTAN),yes)
MPI_PROGRAMS += $(BUILD)/bin/spmv-zoltan
$(BUILD)/bin/spmv-zoltan: $(call objects,client/mpi/zoltan) $(addprefix $(BUILD)/obj/profiler/,machine/confine/memory_cap.o core/host/system_file.o)
$(BUILD)/bin/spmv-zoltan: private MPI_LIBS = $(call with_run_paths,$(ZOLTAN_LIBS))
else
MPI_BUILDS += without-zoltan
endif

$(call objects,client/mpi/zoltan) $(BUILD)/lint/client/mpi/zoltan/main.tidy: private MPI_SOURCE_CFLAGS = $(ZOLTAN_CFLAGS)

.PHONY: without-zoltan
without-zoltan:
	@echo "Building without Zoltan, so spmv partition has no connectivity or cut-net objective."
