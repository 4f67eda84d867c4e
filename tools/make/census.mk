# Environments and remembered truths lie beside the installations, whose caches they link to.
CENSUS_DIR ?= $(REAL_DIR)/census

.PHONY: census

census: $(BUILD)/cudaudit
	tests/real/setup.sh $(REAL_DIR) parts/driver parts/nvml parts/cuobjdump
	$(PYTHON) -B -m tests.census $(REAL_DIR) $(CENSUS_DIR) --program $< $(CENSUS_FLAGS)
