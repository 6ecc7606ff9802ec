# All that builds and tests Wriggle from conda-forge, with no root:
#
#     conda env create --file environment.yml && conda activate wriggle && ./demo
name: wriggle
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - ccache
  - cmake
  - ninja
  - pkg-config

  - assimp
  - bullet-cpp
  - cli11
  - eigen
  - fmt
  - libboost-devel
  - libgdal-core
  - libhwy
  - muparser
  - nlohmann_json
  - tbb-devel
  - tinyxml2
  - yaml-cpp

  # The viewer.
  - epoxy
  - ffmpeg
  - glfw
  - imgui
  - libpng
  - zlib

  # The Python module, and the tests.
  - gmock
  - gtest
  - gymnasium>=1.1
  - jsonschema
  - matplotlib-base
  - numpy
  - pybind11
  - python
  - pyyaml
  - scipy
