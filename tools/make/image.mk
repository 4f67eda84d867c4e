# Lists an image's files, so that a test can hold them to umoci's.
test: $(BUILD)/unit/image_files

# A static link takes LZO from src/image/lzo.c, since liblzo2 is under the GPL.
PACKAGES += squashfuse

.PHONY: bench-image

# syft is measured too if it is on PATH. The image takes 3 GB in REAL_DIR, and is kept.
bench-image: $(BUILD)/cudaudit
	$(if $(SETUP),tools/setup.sh bench test)
	tests/real/setup.sh $(REAL_DIR) pip-torch
	$(PYTHON) -m tests.bench.image $< $(REAL_DIR)/pip-torch $(REAL_DIR)/image
