$(eval $(call embed,embedded_openapi,$(sort $(wildcard daemon/api/*/*.json)),$(BUILD)/bin/spmvd))

$(BUILD)/obj/daemon/process/version.o $(BUILD)/lint/daemon/process/version.tidy: client/include/spmvclient.h
$(BUILD)/obj/daemon/process/version.o $(BUILD)/lint/daemon/process/version.tidy: private PROJECT_CFLAGS += -DDAEMON_VERSION='"$(VERSION)"'
