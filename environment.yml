# The newest toolchain and libraries: micromamba create -f environment.yml
name: metamorph
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - gtest
  - gmock
  - libboost-devel
  - nlohmann_json
  - cli11
  - eigen
  - nanoflann
  # For the optional components.
  - libopencv>=5
  - openmpi
  - rapidcheck
  - clangdev=19
  - llvmdev=19
  # For the tests.
  - python
  - make
  - pkg-config
