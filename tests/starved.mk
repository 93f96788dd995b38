# starved_test.c decides when a team rests.
$(BUILD)/tests/library/starved_test: private LINK += -Wl,--wrap=starvation_after
