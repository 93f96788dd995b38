EXAMPLE_SHEETS := $(sort $(wildcard profiler/machine/twin/sheets/*.json))
$(eval $(call embed,embedded_sheets,$(foreach sheet,$(EXAMPLE_SHEETS),$(basename $(notdir $(sheet)))=$(sheet)),$(INTERNAL)))
