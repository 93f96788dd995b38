# For evaluate_test.sh: an spmv to which the node is always quiet.
$(BUILD)/tests/learn/spmv_when_quiet: $(call objects,client/command tests/learn/programs) $(INTERNAL)
	@mkdir -p $(@D)
	$(LINK) -Wl,--wrap=load_was_busy $^ $(PROGRAM_LIBS) -o $@

test-programs: $(BUILD)/tests/learn/spmv_when_quiet
