find_path(METAMORPH_LIBCSV_INCLUDE csv.h)
find_library(METAMORPH_LIBCSV_LIBRARY csv)
if(NOT TARGET metamorph::eigen OR NOT METAMORPH_LIBCSV_INCLUDE OR NOT METAMORPH_LIBCSV_LIBRARY)
  message(STATUS "Skipping the classifier sample: it needs Eigen and libcsv")
  return()
endif()

# The plant sample uses it too.
add_library(csv_file STATIC csv/csv_file.cc csv/csv_values.cc)
metamorph_own_code(csv_file)
target_include_directories(csv_file PUBLIC csv)
target_include_directories(csv_file SYSTEM PRIVATE ${METAMORPH_LIBCSV_INCLUDE})
target_link_libraries(csv_file PRIVATE ${METAMORPH_LIBCSV_LIBRARY} Boost::headers)

set(METAMORPH_WISCONSIN_CSV /usr/lib/python3/dist-packages/sklearn/datasets/data/breast_cancer.csv
    CACHE FILEPATH "scikit-learn's copy of the Wisconsin breast-cancer table")

add_library(classifier STATIC transformations.cc classifiers.cc data.cc read_csv.cc xie_study.cc)
metamorph_own_code(classifier)
target_include_directories(classifier PUBLIC .)
target_link_libraries(classifier PUBLIC metamorph::eigen PRIVATE csv_file Boost::headers)
set_source_files_properties(data.cc PROPERTIES
                            COMPILE_DEFINITIONS WISCONSIN_CSV="${METAMORPH_WISCONSIN_CSV}")

metamorph_add_suite(classifier_test LABEL classifier LINK classifier csv_file
                    SOURCES classifier_test.cc read_csv_test.cc reference_test.cc)
add_exercises(classifier PLANTED_BUG LINK classifier)

metamorph_add_mutation_target(classifier_mutants TEST classifier_test MUTATE classifiers.cc
                              FILTER "-Faults.*")

find_package(CLI11 CONFIG QUIET)
if(NOT CLI11_FOUND)
  message(STATUS "Skipping the program study_classifiers: CLI11 was not found")
  return()
endif()
add_executable(study_classifiers main.cc)
metamorph_own_code(study_classifiers)
target_link_libraries(study_classifiers PRIVATE classifier CLI11::CLI11)

function(test_classifier_program name header expected)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/${name}.csv)
  file(WRITE ${table} "${header}\n1;5;a\n2;7;a\n3;6;a\n7;1;b\n8;3;b\n9;2;b\n")
  add_test(NAME StudyClassifiers.${name} COMMAND study_classifiers ${table} ${ARGN})
  set_tests_properties(StudyClassifiers.${name} PROPERTIES
                       LABELS classifier PASS_REGULAR_EXPRESSION "${expected}")
endfunction()
test_classifier_program(DetectsTheHeader "x;y;kind" "^6 rows, 2 features\nLabel: column 'kind'")
test_classifier_program(AcceptsHeader "0;1;2" "^6 rows" --header)
test_classifier_program(AcceptsNoHeaderAndDecimalMark "NA;1.200;a" "^7 rows, 1 f" 3 1 --no-header
                        --decimal-mark ,)
