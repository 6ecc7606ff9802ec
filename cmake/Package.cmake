# `cpack` in a build folder makes a Debian package.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME wriggle)
set(CPACK_PACKAGE_CONTACT "The Wriggle project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It simulates, evolves and plans what a scene file describes.")

# dpkg-shlibdeps finds the libraries that are linked. These are opened or run later.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends)
if(WRIGGLE_VIEWER)
  list(APPEND depends libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, fonts-inter")
endif()
if(TARGET wriggle_python)
  get_directory_property(minor DIRECTORY python DEFINITION Python_VERSION_MINOR)
  math(EXPR next "${minor} + 1")
  list(APPEND depends "python3 (>= 3.${minor})" "python3 (<< 3.${next})" python3-numpy)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libbullet-dev, openmpi-bin, pkg-config")

include(CPack)
