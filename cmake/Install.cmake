include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/metamorph)

get_property(libraries GLOBAL PROPERTY METAMORPH_LIBRARIES)
list(TRANSFORM libraries PREPEND metamorph_)
install(TARGETS ${libraries} EXPORT metamorph-targets)
install(EXPORT metamorph-targets NAMESPACE metamorph:: DESTINATION ${package_dir})
install(DIRECTORY include/metamorph TYPE INCLUDE)

string(REGEX MATCH "^[0-9]+\\.[0-9]+" gtest_release "${GTest_VERSION}")
configure_package_config_file(cmake/metamorph-config.cmake.in metamorph-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(metamorph-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/metamorph-config.cmake
              ${PROJECT_BINARY_DIR}/metamorph-config-version.cmake DESTINATION ${package_dir})
install(FILES cmake/FindOpenCVModules.cmake DESTINATION ${package_dir})

# The paths in the pkg-config file are relative to it, so that the prefix can be moved.
file(RELATIVE_PATH pkg_config_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pkg_config_requires gtest)
if(gtest_release)
  set(pkg_config_requires "gtest >= ${gtest_release}, gtest < ${gtest_release}.999")
endif()
configure_file(cmake/metamorph.pc.in metamorph.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/metamorph.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# An embedding project makes its own packages.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_CONTACT "The metamorph authors")
  set(CPACK_PACKAGE_DESCRIPTION
      "Tests a program by how its output changes when its input does, run by run or in distribution.")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgtest-dev (>= ${gtest_release})")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(METAMORPH_CLANG_LIBRARY)
    # `metamorph mutate` parses with the compiler's own headers.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libclang-common-19-dev)
  endif()
  include(CPack)
endif()
