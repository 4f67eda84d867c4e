# One file for any x86-64 Linux with glibc 2.28 or later. The program is static; only the probe
# and the auditor inside it meet the machine's glibc.
.PHONY: portable wheel

portable: | $(SETUP)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/portable LINK=static SANITIZE= \
		LDFLAGS='$(LDFLAGS) -s' $(BUILD)/portable/cudaudit
	@tools/check-portable.sh $(BUILD)/portable/cudaudit $(BUILD)/portable/probe.so
	@tools/check-portable.sh $(BUILD)/portable/cudaudit $(BUILD)/portable/auditor.so
	@sed -n '/^======== INCOMPLETE/,$$ { /^No/p }' $(BUILD)/portable/NOTICES >&2

wheel: portable
	@PYTHON=$(PYTHON) tools/wheel.sh $(BUILD)/portable/cudaudit $(VERSION) $(BUILD)
