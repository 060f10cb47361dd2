option(METAMORPH_WITH_CLANG "Use Clang's libraries, if found, for mutation analysis" ON)
include(${PROJECT_SOURCE_DIR}/cmake/MetamorphMutation.cmake)
if(METAMORPH_INSTALL)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/MetamorphMutation.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/metamorph)
endif()

add_library(metamorph_mutate STATIC EXCLUDE_FROM_ALL)
metamorph_own_code(metamorph_mutate)
target_include_directories(metamorph_mutate PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Clang's own CMake package would enable C and require every tool and static library of LLVM.
find_path(METAMORPH_CLANG_ROOT lib/clang/19/include/stddef.h
          HINTS /usr/lib/llvm-19 /usr/lib64/llvm19 /usr/lib/llvm19 ${CMAKE_PREFIX_PATH} /usr
          DOC "Where Clang 19 is installed")
find_library(METAMORPH_CLANG_LIBRARY clang-cpp HINTS ${METAMORPH_CLANG_ROOT}/lib NO_DEFAULT_PATH)
find_library(METAMORPH_LLVM_LIBRARY LLVM-19 HINTS ${METAMORPH_CLANG_ROOT}/lib NO_DEFAULT_PATH)
# Distributions build Clang's libraries with libstdc++, whose ABI differs from that of libc++.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__GLIBCXX__ cstddef METAMORPH_HAS_LIBSTDCXX)
if(NOT (METAMORPH_WITH_CLANG AND CMAKE_SYSTEM_NAME STREQUAL Linux AND METAMORPH_HAS_LIBSTDCXX
        AND METAMORPH_CLANG_LIBRARY
        AND METAMORPH_LLVM_LIBRARY AND EXISTS ${METAMORPH_CLANG_ROOT}/include/clang/AST/Expr.h
        AND EXISTS ${METAMORPH_CLANG_ROOT}/include/llvm/Support/Program.h))
  message(STATUS "metamorph: mutation analysis is unavailable without Clang 19 and libstdc++")
  target_sources(metamorph_mutate PRIVATE without_clang.cc)
  return()
endif()
if(TARGET metamorph_program)
  set_target_properties(metamorph_program PROPERTIES
                        METAMORPH_HAS_CLANG ON EXPORT_PROPERTIES METAMORPH_HAS_CLANG)
endif()

set(runtime_files "")
foreach(name capacity.h switch.h runtime.cc)
  file(READ runtime/${name} text)
  string(APPEND runtime_files "{\"${name}\", R\"text(${text})text\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime/${name})
endforeach()
configure_file(runtime_files.h.in runtime_files.h @ONLY)

target_sources(metamorph_mutate PRIVATE
  build_graph.cc changed_lines.cc compile_error_parser.cc compiler.cc instrument.cc linker.cc
  mutate.cc operators.cc plan.cc reports.cc runner.cc scan.cc selection.cc sensitivity.cc summary.cc
  suppression.cc system.cc test_program.cc
)
target_include_directories(metamorph_mutate SYSTEM PRIVATE ${METAMORPH_CLANG_ROOT}/include
                           ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(metamorph_mutate PRIVATE METAMORPH_VERSION="${PROJECT_VERSION}"
                           METAMORPH_CLANG_RESOURCE_DIR="${METAMORPH_CLANG_ROOT}/lib/clang/19")
target_link_libraries(metamorph_mutate PRIVATE ${METAMORPH_CLANG_LIBRARY} ${METAMORPH_LLVM_LIBRARY}
                      metamorph::core metamorph_boost nlohmann_json::nlohmann_json Threads::Threads)
# Compilers and tests dominate the run time. AddressSanitizer changes the layout of
# LLVM's inline allocators, which must match the shared library's.
target_compile_options(metamorph_mutate PRIVATE -O1)
set_source_files_properties(operators.cc scan.cc suppression.cc system.cc PROPERTIES
                            COMPILE_OPTIONS -fno-sanitize=all)

# The user's compiler builds the runtime. This target only exposes it to clang-tidy.
add_library(metamorph_mutation_runtime OBJECT EXCLUDE_FROM_ALL runtime/runtime.cc)
metamorph_own_code(metamorph_mutation_runtime)
target_link_libraries(metamorph_mutation_runtime PRIVATE GTest::gtest)
