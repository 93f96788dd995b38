# For the stand-in hardware of tests/explain/hardware_test.c.
STOOD_IN := kernel_apply counter_open_thread counter_read counter_close \
	energy_meter_open energy_meter_read bandwidth_measure
$(BUILD)/tests/explain/hardware_test: private LINK += $(STOOD_IN:%=-Wl,--wrap=%)
