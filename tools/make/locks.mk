# Shows what the TOML reader makes of documents, so that a test can hold that to tomllib.
test: $(BUILD)/unit/toml_to_json

.PHONY: test-locks

# Needs uv, poetry, pixi and micromamba. The projects lie beside the caches that they link to.
test-locks: $(BUILD)/cudaudit
	$(PYTHON) -B -m tests.locks $(REAL_DIR) $(REAL_DIR)/locks --program $< $(LOCKS)
