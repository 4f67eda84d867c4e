PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
SYSCONFDIR ?= /etc
UNITDIR ?= $(PREFIX)/lib/systemd/system
# The package managers to hook into: any of apt, pacman, dnf4 and dnf5. A private PREFIX gets none.
HOOKS ?= $(if $(filter /usr /usr/local,$(PREFIX:%/=%)),auto)
# The program prints its completions and the manual's options, so a cross build names one that runs.
NATIVE_PROGRAM ?= $(BUILD)/cudaudit

INSTALL_SETTINGS = $(foreach name,DESTDIR BINDIR DATADIR SYSCONFDIR UNITDIR HOOKS,$(name)='$($(name))')

.PHONY: install uninstall dist test-packaging

install: $(BUILD)/cudaudit
	$(INSTALL_SETTINGS) tools/install.sh install $< $(NATIVE_PROGRAM)

uninstall:
	$(INSTALL_SETTINGS) tools/install.sh uninstall

# The source archive that the RPM spec and the PKGBUILD build from.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=cudaudit-$(VERSION)/ -o $(BUILD)/cudaudit-$(VERSION).tar.gz HEAD

# Whole builds and real package managers take minutes, so they stay out of `make test`.
test-packaging: $(BUILD)/cudaudit $(BUILD)/tools/promtool
	$(if $(SETUP),tools/setup.sh packaging)
	PATH="$(abspath $(BUILD)/tools):$$PATH" CUDAUDIT=$(abspath $<) \
		$(PYTHON) -m pytest -q $(or $(TESTS),tests/packaging/check_*.py)

# Unpacked, since installing Debian's package would start a server.
$(BUILD)/tools/promtool: | $(SETUP)
	@mkdir -p $(@D)
	cd $(@D) && apt-get download prometheus && dpkg-deb --fsys-tarfile prometheus_*.deb | \
		tar -x --strip-components=3 ./usr/bin/promtool && rm prometheus_*.deb
