.PHONY: test-fix-thorough

# Every kind of failure at every step, and many more random layouts than `make test` tries.
test-fix-thorough: $(BUILD)/cudaudit
	CUDAUDIT=$(abspath $<) CUDAUDIT_THOROUGH=1 \
		$(PYTHON) -m pytest -q -n $(JOBS) tests/test_fix_interrupted.py tests/test_fix_random.py \
		tests/test_fix_other_party.py
