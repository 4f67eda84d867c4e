lists:
  # Discovery
  - {name: environments, items: [/acme/envs/*, ~/acme-env]}
  - {name: environment-variables, items: ACME_ENVS/*}
  - {name: conda-configuration, items: /acme/conda}
  - {name: applications, items: /acme/lab}
  - {name: toolkit-homes, items: /acme/toolkit}
  - {name: toolkit-variables, items: ACME_TOOLKIT}
  - {name: toolkit-library-directories, items: acme-lib}
  - {name: library-directories, items: /acme/lib}
  - {name: library-variables, items: ACME_LIBRARIES}
  - {name: site-library-directories, items: vendor/*/lib}
  - {name: shell-startup-files, items: /acme/profile}
  - {name: consumer-variables, items: ACME_SITE}
  - {name: not-consumers, items: acme-data}
  - {name: companion-libraries, items: libacme_helper.so*}
  - {name: unpacking-places, items: /acme/unpacked}
  - {name: never-searched, items: acme-attic}
  - {name: cuda-packages, items: acme-math*}
  - {name: system-libraries, items: libacme_system.so.1}
  - {name: unversioned-system-libraries, items: libacme_zip.so.1}
  - {name: static-runtime-marks, items: acmeErrorInsufficientDriver}
  - {name: compiler-marks, items: "Acme compiler for CUDA #.#"}
  # The driver
  - {name: driver-helpers, items: libacmedriver.so.1}
  - {name: need-proprietary-module, items: Acme}
  - {name: need-open-module, items: Acme2}
  - {name: gpus-without-compat, items: "Acme*"}
  # Live checks
  - {name: gpu-device-nodes, items: /dev/acme /dev/acme-uvm}
  - {name: gpu-probe-libraries, items: acme}
  - {name: cudnn-convolution-parts, items: cudnn_ext}
  - {name: findings-that-stop-cuda, items: acme-hazard}
  - {name: findings-that-stop-libraries, items: acme-hazard}
  - {name: probe-variables, items: "ACME_*"}
  - {name: trial-variables, items: "ACME_*"}
  # explain
  - {name: failure-marks, items: acme died}
  - {name: faults-of-every-library, items: acme-hazard}
  # fix
  - {name: untouchable-directories, items: /acme/store}
  - {name: alternatives-directories, items: /acme/alternatives}
  # package
  - {name: program-directories, items: /acme/bin}
  - {name: build-directories, items: /acme/scratch/*}
  - {name: prefix-placeholders, items: /acme/scratch/placeholder*}
  - {name: toolkit-packages, items: acme-toolkit}
  - {name: toolkit-libraries, items: acmejit}
  - {name: cuda-version-packages, items: acme-cuda-version}
  - {name: suppliers-of-everything, items: acme-all}
  - {name: suppliers-of-cufft, items: [acme-fft, "acme:fft"]}
  - {name: wheels-of-extras, items: acme-extras}
  - {name: packages-that-list-the-toolkit, items: acme-config}
  - {name: driver-packages, items: acme-driver}
  - {name: version-headers, items: acmemath acme.h ACME_MAJOR ACME_MINOR}
