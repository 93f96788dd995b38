# For evaluate_test.sh and tests/command/daemon_test.sh: an spmv that is told whether the node is busy.
$(BUILD)/tests/learn/spmv_with_load: $(call objects,client/command tests/learn/programs) $(INTERNAL)
	@mkdir -p $(@D)
	$(LINK) -Wl,--wrap=load_was_busy $^ $(PROGRAM_LIBS) -o $@

test-programs: $(BUILD)/tests/learn/spmv_with_load
