# A user's project. It specifies no C++ standard and no GoogleTest: metamorph provides both.
cmake_minimum_required(VERSION 3.24)
project(user LANGUAGES CXX)
include(FetchContent)

if(OWN_GOOGLETEST)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest SOURCE_DIR ${OWN_GOOGLETEST})
  FetchContent_MakeAvailable(googletest)
endif()

# Stand-ins for dependencies that the project builds itself. A macro shows where each is used.
foreach(target IN LISTS OWN_TARGETS)
  string(REPLACE :: _ name ${target})
  add_library(${name} INTERFACE)
  add_library(${target} ALIAS ${name})
  target_compile_definitions(${name} INTERFACE HAS_${name})
endforeach()

if(CHECKOUT)
  add_subdirectory(${CHECKOUT} metamorph)
elseif(REPOSITORY)
  FetchContent_Declare(metamorph GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(metamorph)
else()
  find_package(metamorph 0.1 REQUIRED COMPONENTS ${PARTS})
endif()

add_library(cxx17_library STATIC cxx17_library.cc)
set_target_properties(cxx17_library PROPERTIES CXX_STANDARD 17)
add_executable(user_test user_test.cc)
target_link_libraries(user_test PRIVATE cxx17_library metamorph::metamorph GTest::gtest_main)

enable_testing()
include(GoogleTest)
gtest_discover_tests(user_test)

# Each optional part's header compiles, and its target links, with nothing else asked for.
foreach(part IN LISTS PARTS)
  string(REPLACE mpi metamorph header ${part}) # That part needs only linking.
  file(CONFIGURE OUTPUT ${part}.cc CONTENT "#include <metamorph/${header}.h>\nint main() {}\n")
  add_executable(with_${part} ${CMAKE_CURRENT_BINARY_DIR}/${part}.cc)
  target_link_libraries(with_${part} PRIVATE metamorph::${part})
endforeach()
