VERSION := 0.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
SANITIZED_CFLAGS ?= -O1 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= /usr/bin/python3
CUDA_HOME ?= $(firstword $(wildcard /usr/local/cuda /opt/cuda))
JOBS ?= $(shell nproc)

# Several goals, such as `clean all`, are made in their order. A -j of the caller's wins.
ifeq ($(MAKELEVEL)$(word 2,$(filter-out setup,$(MAKECMDGOALS))),0)
MAKEFLAGS += -j$(JOBS)
endif
# V=1 shows each command in place of its short line.
SAY = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %s\n' $@;))

PACKAGES := libelf yaml-0.1 jansson
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror)
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -Isrc -I$(BUILD)/generated -DCUDAUDIT_VERSION='"$(VERSION)"'
MEMORY_SANITIZERS := -fsanitize=address -fsanitize=undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZERS := $(if $(SANITIZE),-DCUDAUDIT_SANITIZE \
	$(if $(filter thread,$(SANITIZE)),-fsanitize=thread,$(MEMORY_SANITIZERS)))
# These are expanded late, since `make setup` may install what they ask for.
PACKAGE_FLAGS = $(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)
CUDA_FLAGS = $(if $(wildcard $(CUDA_HOME)/include/crt/host_defines.h), \
	-DHAVE_CUDA_HEADERS -isystem $(CUDA_HOME)/include)

# cudaudit runs where the loader is misconfigured, so by default it needs no loader.
# LINK=shared is for distributions.
STATIC_LIBRARIES = $(patsubst -l%,lib%.a,$(filter -l%,$(LINK_static)))
STATIC_PATHS = $(foreach name,$(STATIC_LIBRARIES) libc.a libgcc.a,$(shell $(CC) -print-file-name=$(name)))
STATIC_MISSING = $(filter-out /%,$(STATIC_PATHS))
LINK ?= $(if $(SANITIZE)$(STATIC_MISSING),shared,static)
LINK_static = -static -pthread $(shell $(PKG_CONFIG) --static --libs $(PACKAGES))
LINK_shared = -pthread $(shell $(PKG_CONFIG) --libs $(PACKAGES))

SOURCES := $(sort $(wildcard src/*/*.c src/checks/*/*.c))
PROBE_SOURCES := $(sort $(wildcard src/observe/child/*.c))
AUDITOR_SOURCES := $(filter-out %/idle.c,$(sort $(wildcard src/observe/auditor/*.c)))
AUDITORS := $(BUILD)/auditor.so $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),$(BUILD)/idle.so)
UNIT_SOURCES := $(sort $(wildcard tests/unit/test_*.c))
PARSED := $(addprefix $(BUILD)/parsed/,$(sort $(wildcard knowledge/*.yaml fixups/*.yaml)))
EMBEDDED := $(PARSED) src/observe/import_harness.py $(BUILD)/NOTICES $(BUILD)/probe.so $(AUDITORS)
OBJECTS := $(SOURCES:src/%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/embedded.o
LIBRARY_OBJECTS := $(filter-out %/cli/main.o,$(OBJECTS))
UNITS := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/unit/%)
GENERATED := $(BUILD)/generated/finding/ids.h
SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup scan test units test-sanitized test-threads clean
.DELETE_ON_ERROR:

all: $(BUILD)/cudaudit

setup:
	@tools/setup.sh build $(if $(filter test% fuzz accuracy,$(MAKECMDGOALS)),test) \
		$(filter lint fuzz bench accuracy wheel,$(MAKECMDGOALS))

# Findings are the audit's result, not a failure of make.
scan: $(BUILD)/cudaudit
	@$< scan || [ $$? = 1 ]

$(BUILD)/cudaudit: $(OBJECTS)
	$(SAY)$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(LINK_$(LINK)) $(LDLIBS)

$(GENERATED): tools/finding-ids.sh knowledge/findings.yaml
	@mkdir -p $(@D)
	@$^ >$@

$(BUILD)/obj/%.o: src/%.c | $(SETUP) $(GENERATED)
	@mkdir -p $(@D)
	$(SAY)$(CC) $(BASE_FLAGS) $(WARNINGS) $(PACKAGE_FLAGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# This runs during the build, so a cross build makes it with the build machine's compiler.
CC_FOR_BUILD ?= cc
NATIVE_COMPILE = $(if $(filter $(shell uname -m)-%,$(shell $(CC) -dumpmachine)), \
	$(SAY)$(CC) $(PACKAGE_FLAGS) $(CPPFLAGS) $(LDFLAGS),$(CC_FOR_BUILD))
$(BUILD)/parse-yaml: tools/parse-yaml.c src/base/yaml_tree.c src/base/yaml_tree.h | $(SETUP) $(GENERATED)
	$(SAY)$(NATIVE_COMPILE) $(BASE_FLAGS) $(WARNINGS) -o $@ $(filter %.c,$^) -lyaml

$(BUILD)/parsed/%.yaml: %.yaml $(BUILD)/parse-yaml
	@mkdir -p $(@D)
	@$(BUILD)/parse-yaml $< <$< >$@

$(BUILD)/NOTICES: tools/notices.sh packaging/relinking.txt LICENSE | $(SETUP) $(GENERATED)
	@$< $(VERSION) $(if $(filter static,$(LINK)),$(STATIC_PATHS)) >$@

$(BUILD)/obj/embedded.o: tools/embed.sh $(EMBEDDED) $(wildcard knowledge fixups)
	@mkdir -p $(@D)
	$(SAY)tools/embed.sh $(EMBEDDED) | $(CC) $(BASE_FLAGS) $(CFLAGS) -fno-lto -x c -c -o $@ -

# The probe runs inside other programs, on any glibc from 2.28: it takes no sanitizer, names
# libdl.so.2 although new glibcs have emptied it, and has a RUNPATH so that its own dlopen ignores
# the program's RPATH.
$(BUILD)/probe.so: $(PROBE_SOURCES) $(wildcard src/observe/child/*.h) src/observe/protocol.h | $(SETUP)
	@mkdir -p $(@D)
	$(SAY)$(CC) $(BASE_FLAGS) $(WARNINGS) $(CUDA_FLAGS) -O2 -fPIC -fvisibility=hidden -shared -s -o $@ \
		$(PROBE_SOURCES) -Wl,--no-as-needed,-z,now,-z,noexecstack -l:libdl.so.2 \
		-Wl,--enable-new-dtags,-rpath,/proc/self/none

# The auditors run inside every child of `cudaudit run`, without a C library.
AUDITOR_FLAGS := -O2 -fPIC -ffreestanding -fno-stack-protector -U_FORTIFY_SOURCE -nostdlib -shared -s \
	-Wl,-z,now,-z,noexecstack,-z,defs,--as-needed
$(BUILD)/auditor.so: $(AUDITOR_SOURCES) src/observe/auditor/auditor.h src/observe/watch_protocol.h | $(SETUP)
	@mkdir -p $(@D)
	$(SAY)$(CC) $(BASE_FLAGS) $(WARNINGS) $(AUDITOR_FLAGS) -fvisibility=hidden -o $@ $(AUDITOR_SOURCES) -lc

$(BUILD)/idle.so: src/observe/auditor/idle.c | $(SETUP)
	@mkdir -p $(@D)
	$(SAY)$(CC) $(WARNINGS) $(AUDITOR_FLAGS) -m32 -o $@ $<

$(BUILD)/unit/%: tests/unit/%.c $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(SAY)$(CC) $(BASE_FLAGS) $(WARNINGS) $(SANITIZERS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_shared) -lcmocka

units: $(UNITS)

test: $(BUILD)/cudaudit $(UNITS)
	CUDAUDIT=$(abspath $<) CUDAUDIT_UNIT_DIR=$(abspath $(BUILD)/unit) \
		$(PYTHON) -m pytest -q -n $(JOBS) $(TESTS) $(if $(TESTS),,tests)

test-sanitized: | $(SETUP)
	$(MAKE) BUILD=$(BUILD)/sanitized SANITIZE=1 CFLAGS='$(SANITIZED_CFLAGS)' test

test-threads: | $(SETUP)
	$(MAKE) BUILD=$(BUILD)/threads SANITIZE=thread CFLAGS='$(SANITIZED_CFLAGS)' test

clean:
	rm -rf $(BUILD)

include $(wildcard tools/make/*.mk)
-include $(OBJECTS:.o=.d)
