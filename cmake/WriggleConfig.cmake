# What `find_package(Wriggle)` gives:
#
#   wriggle_add_plugin(NAME [MODEL] SOURCE...)   builds NAME.so; MODEL adds the world and Bullet
#   Wriggle::plugin, Wriggle::model              the libraries behind that
#   Wriggle::wriggle                             the program, for tests

include(${CMAKE_CURRENT_LIST_DIR}/WriggleTargets.cmake)

# Only models need Bullet.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT TARGET PkgConfig::WriggleBullet)
  pkg_check_modules(WriggleBullet QUIET IMPORTED_TARGET bullet-float64)
endif()

function(wriggle_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MODEL" "" "")
  add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
  if(NOT arg_MODEL)
    target_link_libraries(${name} PRIVATE Wriggle::plugin)
  elseif(TARGET PkgConfig::WriggleBullet)
    target_link_libraries(${name} PRIVATE Wriggle::model)
  else()
    message(FATAL_ERROR "A model needs pkg-config and Bullet's double-precision build, "
                        "bullet-float64. On Debian: apt install pkg-config libbullet-dev")
  endif()
  set_target_properties(${name} PROPERTIES
    PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  # Optimise even where no build type is chosen, round alike on every CPU, and report a missing
  # symbol now rather than when the plugin is loaded.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2> -ffp-contract=off)
  target_link_options(${name} PRIVATE
    $<IF:$<PLATFORM_ID:Darwin>,LINKER:-undefined$<COMMA>error,LINKER:--no-undefined>)
endfunction()
