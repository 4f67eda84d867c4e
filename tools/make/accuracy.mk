# Variants and remembered results lie beside the installations, since they hard-link to them.
ACCURACY_DIR ?= $(REAL_DIR)/accuracy
ACCURACY_INSTALLATIONS := pip-torch conda-torch pip-tensorflow pip-tensorflow-2.21 \
	conda-tensorflow pip-jax pip-onnxruntime pip-neighbours pip-ctranslate2-4.4 \
	pip-ctranslate2-4.5 parts/cudnn-9.2 parts/cudnn-8.4 parts/cudnn-7.6 parts/cuda-12.1 parts/driver

.PHONY: accuracy

accuracy: $(BUILD)/cudaudit
	tests/real/setup.sh $(REAL_DIR) $(ACCURACY_INSTALLATIONS)
	$(PYTHON) -B -m tests.accuracy $(REAL_DIR) $(ACCURACY_DIR) --program $< $(ACCURACY_FLAGS)
