# Shows which versions a dependency admits, so that a test can hold that to the package managers.
test: $(BUILD)/unit/admits

# libarchive's own list for a static link names libxml2, and so ICU, which only formats that
# cudaudit leaves out would use.
PACKAGES += nettle zlib
LINK_static += -larchive -lnettle -llzma -lzstd -llz4 -lbz2 -lz
LINK_shared += $(shell $(PKG_CONFIG) --libs libarchive)

.PHONY: test-driver-upgrade

# It installs Debian, and then its non-free NVIDIA packages, in a scratch root.
test-driver-upgrade: $(BUILD)/cudaudit
	$(if $(SETUP),tools/setup.sh packaging)
	CUDAUDIT=$(abspath $<) $(PYTHON) -m pytest -q tests/packaging/driver_upgrade.py
