# How this project declares its libraries, tests and samples.
include(GoogleTest)

# Settings for our own code. All are private, so none reaches a user's targets.
function(metamorph_own_code target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  # Fused multiply-adds would make seeded results differ between processors.
  target_compile_options(${target} PRIVATE
                         $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
  if(NOT PROJECT_IS_TOP_LEVEL)
    # An embedding project may have disabled exceptions for all of its subdirectories.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fexceptions>)
  endif()
  if(METAMORPH_WERROR)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Werror
                           # Clang alone counts this among the conversion warnings.
                           $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-sign-conversion>
                           # It objects to the inside of libstdc++ 12's stable_sort.
                           $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
endfunction()

# Declares metamorph::<name>, installed and exported. Without sources it is header-only.
function(metamorph_add_library name)
  set(target metamorph_${name})
  if(ARGN)
    add_library(${target} STATIC ${ARGN})
    set(scope PUBLIC)
    metamorph_own_code(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(name STREQUAL "metamorph")
      set_target_properties(${target} PROPERTIES OUTPUT_NAME metamorph)
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT METAMORPH_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(metamorph::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} ${scope} cxx_std_20)
  target_include_directories(${target} ${scope}
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_property(GLOBAL APPEND PROPERTY METAMORPH_LIBRARIES ${name})
endfunction()

# metamorph_add_suite(<target> LABEL <label> SOURCES <files...> [LINK <libraries...>])
# A GoogleTest program whose tests are registered with ctest under one label.
function(metamorph_add_suite target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK")
  add_executable(${target} ${arg_SOURCES})
  metamorph_own_code(${target})
  target_link_libraries(${target} PRIVATE metamorph::metamorph GTest::gtest_main ${arg_LINK})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${arg_LABEL})
endfunction()

# The same for our own tests, which may also use gMock, Boost and the headers under src/.
function(metamorph_add_test target)
  metamorph_add_suite(${target} ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE GTest::gmock Boost::headers)
endfunction()

# metamorph_add_benchmark(<target> SOURCES <files...> [LINK <libraries...>])
# Always declared, so that lint sees it; built by default only with METAMORPH_BUILD_BENCHMARKS.
function(metamorph_add_benchmark target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${target} ${arg_SOURCES})
  metamorph_own_code(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE metamorph::metamorph Boost::headers ${arg_LINK})
  if(NOT METAMORPH_BUILD_BENCHMARKS)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Adds, in name order, each subdirectory that has a CMakeLists.txt.
function(metamorph_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()
