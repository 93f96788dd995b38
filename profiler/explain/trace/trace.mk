# The portable templates once more, for the programs alone, with a call before each load and store. The
# compiler adds those calls for its thread sanitizer; hooks.h turns them into ours, so no runtime is linked.

NM ?= nm
UNTRACED_TEMPLATES := kernels/run/untuned/% %/panel_template.c %/vector_template.c

# Left to itself, Clang does not report a load that a store to the same place follows.
TRACED_FLAGS := -O1 -g0 -fno-lto -fno-sanitize=all -fsanitize=thread -U_FORTIFY_SOURCE -Wno-missing-prototypes \
	-include profiler/explain/trace/hooks.h -DTEMPLATE_portable -fno-tree-vectorize -fno-tree-slp-vectorize \
	$(if $(findstring __clang__,$(shell $(CC) -dM -E -x c /dev/null)),-mllvm -tsan-instrument-read-before-write)

TRACED_OBJECTS :=
define traced_rule
TRACED_OBJECTS += $(patsubst %.c,$(BUILD)/obj/%.$(1).traced.o,$(filter-out $(UNTRACED_TEMPLATES),$(2)))
$(BUILD)/obj/%.$(1).traced.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(TRACED_FLAGS) -DTEMPLATE_$(1) -DTEMPLATE_SUFFIX=$(1)_traced -c $$< -o $$@
endef
$(foreach type,$(TYPES),$(eval $(call traced_rule,$(type),$(TEMPLATES))))
$(foreach type,$(COMPLEX_TYPES),$(eval $(call traced_rule,$(type),$(COMPLEX_TEMPLATES))))

$(BUILD)/generated/traced_tasks.c: profiler/explain/trace/traced_tasks.awk $(TRACED_OBJECTS)
	@mkdir -p $(@D)
	$(NM) -P -g $(TRACED_OBJECTS) | awk -f $< > $@.new && mv $@.new $@

$(INTERNAL): $(TRACED_OBJECTS) $(BUILD)/generated/traced_tasks.o
