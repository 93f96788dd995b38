# $(eval $(call embed,SYMBOL,FILES,TARGETS)) links the files into the targets, as an array of
# struct embedded_file (profiler/text/embedded.h), so that the programs need nothing beside them.

# The folders are prerequisites too, so that adding or removing a file counts as a change.
embedded_paths = $(foreach file,$(1),$(lastword $(subst =, ,$(file))))
define embed
$(BUILD)/generated/$(1).c: packaging/embed.sh $(call embedded_paths,$(2)) $(sort $(dir $(call embedded_paths,$(2))))
	@mkdir -p $$(@D)
	packaging/embed.sh $(1) $(2) > $$@.new && mv $$@.new $$@
$(3): $(BUILD)/generated/$(1).o
endef

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE) -c $< -o $@
