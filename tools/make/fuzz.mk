FUZZ_SOURCES := $(filter-out %/replay.c,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS ?= elf fatbin cache metadata records knowledge log report journal archive watch \
	config apt lock launcher image layer block
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz

.PHONY: fuzz fuzzer

test: $(BUILD)/replay

$(BUILD)/replay: tests/fuzz/replay.c
$(BUILD)/libfuzzer: private LDFLAGS += -fsanitize=fuzzer
$(BUILD)/replay $(BUILD)/libfuzzer: $(FUZZ_SOURCES) $(LIBRARY_OBJECTS)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(SANITIZERS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_shared)

fuzzer: $(BUILD)/cudaudit
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
		$(FUZZ_BUILD)/libfuzzer
	CUDAUDIT=$(abspath $<) $(PYTHON) -m tests.fuzz.seeds $(FUZZ_BUILD)/corpus

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%: fuzzer
	tests/fuzz/run.sh $(FUZZ_BUILD)/libfuzzer $(FUZZ_BUILD)/corpus $* $(FUZZ_SECONDS)
