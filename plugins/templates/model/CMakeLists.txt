cmake_minimum_required(VERSION 3.21)
project(@NAME@ LANGUAGES CXX)

find_package(Wriggle REQUIRED)
wriggle_add_plugin(@NAME@ MODEL @NAME@.cpp)

# The scene does as it expects, and does the same twice and after a restore.
enable_testing()
add_test(NAME scene
  COMMAND Wriggle::wriggle check ${PROJECT_SOURCE_DIR}/scene.yaml
          --plugin $<TARGET_FILE:@NAME@> --determinism --search)
