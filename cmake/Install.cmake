# What an install has besides its targets. The build tree gets the same package and templates, so
# that plugins can be made against a checkout too.

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Wriggle)

configure_file(cmake/WriggleConfig.cmake ${package}/WriggleConfig.cmake COPYONLY)
write_basic_package_version_file(${package}/WriggleConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
export(EXPORT Wriggle NAMESPACE Wriggle:: FILE ${package}/WriggleTargets.cmake)
install(EXPORT Wriggle NAMESPACE Wriggle:: FILE WriggleTargets.cmake DESTINATION ${package})
install(FILES cmake/WriggleConfig.cmake ${PROJECT_BINARY_DIR}/${package}/WriggleConfigVersion.cmake
  DESTINATION ${package})

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/plugins
  plugins/templates/*)
foreach(template ${templates})
  configure_file(plugins/${template} ${WRIGGLE_DATA_DIR}/${template} COPYONLY)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/${WRIGGLE_DATA_DIR}/scenes SYMBOLIC)
install(DIRECTORY plugins/templates scenes DESTINATION ${WRIGGLE_DATA_DIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wriggle)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/wriggle)
