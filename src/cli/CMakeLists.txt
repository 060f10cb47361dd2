if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 2.1 CONFIG QUIET)
endif()
if(NOT TARGET CLI11::CLI11)
  message(STATUS "metamorph: CLI11 (libcli11-dev) was not found, so the program is not built")
  metamorph_add_subdirectories()
  return()
endif()

add_executable(metamorph_program
  main.cc
  mutate_command.cc
  report_command.cc
)
add_executable(metamorph::program ALIAS metamorph_program)
metamorph_own_code(metamorph_program)
set_target_properties(metamorph_program PROPERTIES
                      OUTPUT_NAME metamorph EXPORT_NAME program INSTALL_RPATH_USE_LINK_PATH ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(metamorph_program PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(metamorph_program PRIVATE METAMORPH_VERSION="${PROJECT_VERSION}")
# These files only parse options, and CLI11 is slow to optimise. With -O0, the linker would take
# their unoptimised copies of std::string's members for the whole program.
target_compile_options(metamorph_program PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_link_libraries(metamorph_program PRIVATE metamorph::core metamorph_mutate metamorph_report
                      CLI11::CLI11)
metamorph_add_subdirectories()

if(METAMORPH_INSTALL)
  install(TARGETS metamorph_program EXPORT metamorph-targets)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(metamorph_program PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
