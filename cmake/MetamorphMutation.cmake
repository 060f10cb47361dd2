include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# metamorph_add_mutation_target(<name> TEST <targets...> MUTATE <sources...>
#                               [FILTER <pattern>] [OPERATORS <names...>] [MIN_SCORE <percent>]
#                               [CHANGED_SINCE <git revision>] [MATRIX]
#                               [OPTIONS <arguments of metamorph mutate...>])
# Building <name> writes its reports to mutation/<name>/ in the build directory. The target's property
# METAMORPH_COMMAND holds the command, for add_test.
function(metamorph_add_mutation_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MATRIX" "FILTER;MIN_SCORE;CHANGED_SINCE"
                        "TEST;MUTATE;OPERATORS;OPTIONS")
  if(NOT DEFINED arg_TEST OR NOT DEFINED arg_MUTATE OR DEFINED arg_UNPARSED_ARGUMENTS
     OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Usage: metamorph_add_mutation_target(<name> TEST <targets...> "
                        "MUTATE <sources...> [FILTER <pattern>] [OPERATORS <names...>] "
                        "[MIN_SCORE <percent>] [CHANGED_SINCE <git revision>] [MATRIX] "
                        "[OPTIONS <arguments...>])")
  endif()
  list(REMOVE_DUPLICATES arg_TEST)
  foreach(test IN LISTS arg_TEST)
    if(TARGET ${test})
      get_target_property(type ${test} TYPE)
    endif()
    if(NOT TARGET ${test} OR NOT type STREQUAL EXECUTABLE)
      message(FATAL_ERROR "${name}: TEST must name executable targets that are already defined, "
                          "and \"${test}\" is not one.")
    endif()
  endforeach()

  _metamorph_check_mutation_support(error_message)
  if(error_message)
    add_custom_target(${name} COMMAND ${CMAKE_COMMAND} -E echo "${error_message}"
                      COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
    return()
  endif()

  set(command $<TARGET_FILE:metamorph::program> mutate --build-dir ${CMAKE_BINARY_DIR}
      --output ${CMAKE_BINARY_DIR}/mutation/${name} --root ${PROJECT_SOURCE_DIR} ${arg_OPTIONS})
  set(test_dirs "")
  foreach(test IN LISTS arg_TEST)
    list(APPEND command --test $<TARGET_FILE:${test}>)
    # Tests run where gtest_discover_tests would run them.
    get_target_property(test_dir ${test} BINARY_DIR)
    list(APPEND test_dirs ${test_dir})
    # Deferred, since the test may be linked to more libraries later.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                             CALL _metamorph_record_build [[${test}]])")
  endforeach()
  if(NOT test_dirs STREQUAL test_dir)
    list(TRANSFORM test_dirs PREPEND --working-dir=)
    list(APPEND command ${test_dirs})
  endif()
  if(DEFINED arg_CHANGED_SINCE)
    list(APPEND command --changed-since=${arg_CHANGED_SINCE})
  endif()
  if(DEFINED arg_FILTER)
    list(APPEND command --filter=${arg_FILTER})
  endif()
  if(DEFINED arg_MIN_SCORE)
    list(APPEND command --min-score ${arg_MIN_SCORE})
  endif()
  if(arg_MATRIX)
    list(APPEND command --matrix)
  endif()
  foreach(operator IN LISTS arg_OPERATORS)
    list(APPEND command --operators ${operator})
  endforeach()
  foreach(source IN LISTS arg_MUTATE)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND command ${source})
  endforeach()

  list(JOIN arg_TEST ", " test_names)
  add_custom_target(${name} COMMAND ${command} WORKING_DIRECTORY ${test_dir} USES_TERMINAL VERBATIM
                    COMMENT "Mutation analysis of ${test_names}")
  add_dependencies(${name} ${arg_TEST})
  set_target_properties(${name} PROPERTIES METAMORPH_COMMAND "${command}")
endfunction()

# Sets `result` to the reason why mutation analysis is unavailable, or to the empty string.
function(_metamorph_check_mutation_support result)
  set(error_message "")
  set(has_clang OFF)
  if(TARGET metamorph::program)
    get_target_property(has_clang metamorph::program METAMORPH_HAS_CLANG)
  endif()
  if(NOT has_clang)
    string(CONCAT error_message "Mutation analysis needs Linux, CLI11 and Clang 19's libraries. Install "
           "them (on Debian or Ubuntu: apt install libcli11-dev libclang-19-dev libclang-cpp19-dev "
           "llvm-19-dev), then configure and build metamorph again.")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(error_message "Mutation analysis needs a Ninja or Makefile generator.")
  endif()
  set(${result} "${error_message}" PARENT_SCOPE)
endfunction()

# Makes the build record the compile and link commands of `target` and of its dependencies.
function(_metamorph_record_build target)
  if(NOT TARGET ${target} OR target MATCHES "^(metamorph|GTest)::|^g(test|mock)(_main)?$")
    return()
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_target_property(recorded ${target} METAMORPH_RECORDED)
  if(imported OR recorded)
    return()
  endif()
  set_target_properties(${target} PROPERTIES METAMORPH_RECORDED ON EXPORT_COMPILE_COMMANDS ON)

  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    file(GENERATE OUTPUT $<TARGET_FILE:${target}>.metamorph-archive
         CONTENT "${CMAKE_BINARY_DIR}\n${CMAKE_AR}\nqcs\n$<JOIN:$<TARGET_OBJECTS:${target}>,\n>\n")
  elseif(type MATCHES "EXECUTABLE|SHARED_LIBRARY")
    # CMake exports no link commands, so a launcher records each one and then runs it. It also
    # copies the response files, which Ninja deletes.
    set(launcher ${CMAKE_BINARY_DIR}/CMakeFiles/metamorph-record-link.sh)
    file(CONFIGURE OUTPUT ${launcher} @ONLY CONTENT [[
for word; do
  if [ "$previous" = -o ]; then printf '%s\n' "$PWD" "$@" >"$word.metamorph-link"; fi
  case $word in @*) [ ! -f "${word#@}" ] || cp -- "${word#@}" "${word#@}.metamorph-copy" ;; esac
  previous=$word
done
exec "$@"
]])
    set_property(TARGET ${target} APPEND PROPERTY CXX_LINKER_LAUNCHER /bin/sh ${launcher})
  endif()

  # Extracts target names from generator expressions. A false match is harmless: the program follows
  # only the inputs of the link commands.
  get_property(link_libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(interface_libraries TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources INCLUDE REGEX TARGET_OBJECTS)
  string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names
         "${link_libraries};${interface_libraries};${sources}")
  foreach(name IN LISTS names)
    _metamorph_record_build(${name})
  endforeach()
endfunction()
