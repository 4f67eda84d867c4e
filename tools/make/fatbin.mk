# Shows what cudaudit reads from fatbin headers, so that tests/real can hold it to cuobjdump.
$(BUILD)/fatbin-targets: tests/real/fatbin_targets.c $(LIBRARY_OBJECTS)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(SANITIZERS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_shared)

test-real: $(BUILD)/fatbin-targets
