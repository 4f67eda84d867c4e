# Variants and remembered results lie beside the installations, since they hard-link to them.
ACCURACY_DIR ?= $(REAL_DIR)/accuracy

.PHONY: accuracy

accuracy: $(BUILD)/cudaudit
	tests/real/setup.sh $(REAL_DIR)
	$(PYTHON) -B -m tests.accuracy $(REAL_DIR) $(ACCURACY_DIR) --program $< $(ACCURACY_FLAGS)
