# Real frameworks take about 8 GB each, so they live outside the checkout and out of `make test`.
REAL_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cudaudit-real

.PHONY: test-real

test-real: $(BUILD)/cudaudit
	tests/real/setup.sh $(REAL_DIR)
	CUDAUDIT=$(abspath $<) CUDAUDIT_REAL_DIR=$(REAL_DIR) $(PYTHON) -m pytest -q tests/real

.PHONY: bench

bench: $(BUILD)/cudaudit
	tests/real/setup.sh $(REAL_DIR)
	tests/bench/speed.sh $< $(REAL_DIR)
	CUDAUDIT=$(abspath $<) $(PYTHON) -m tests.bench.site $<
