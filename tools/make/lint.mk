C_FILES := $(shell find src tests tools -name '*.[ch]')
# They must all compile together, so that no name has two meanings. The probe and the auditor stand apart.
HEADERS := $(filter-out src/observe/child/% src/observe/auditor/%,$(filter src/%.h,$(C_FILES)))
SHELL_FILES := $(shell grep -rlE '^.!.*[ /](ba)?sh$$' .ci tools tests packaging)
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
# At its default of 225,000 states a function, the analyzer takes a third of CI's ten minutes.
ANALYZER_STATES ?= 30000
ANALYZER_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STATES)
RUFF := $(BUILD)/lint-tools/bin/ruff
PYTHON_SOURCES := $(wildcard tests/bench/*.py src/*/*.py)

.PHONY: lint format

lint: $(TIDIED) $(RUFF) $(GENERATED)
	tools/check-layers.sh
	printf '#include "%s"\n' $(HEADERS:src/%=%) | \
		$(CC) $(BASE_FLAGS) $(PACKAGE_FLAGS) -Werror -fsyntax-only -x c -
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SHELL_FILES)
	$(RUFF) check .
	$(RUFF) format --check .
	$(BUILD)/lint-tools/bin/mypy --strict --allow-untyped-calls --follow-imports=silent \
		--cache-dir=$(BUILD)/mypy $(PYTHON_SOURCES)

format: $(RUFF)
	clang-format -i $(C_FILES)
	$(RUFF) format .

$(BUILD)/tidy/%.ok: %.c .clang-tidy | $(SETUP) $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(BASE_FLAGS) $(WARNINGS) $(PACKAGE_FLAGS) $(ANALYZER_FLAGS) \
		2>$@.log || { cat $@.log; exit 1; }
	@mv $@.log $@

$(RUFF): | $(SETUP)
	$(PYTHON) -m venv $(BUILD)/lint-tools
	$(BUILD)/lint-tools/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0
