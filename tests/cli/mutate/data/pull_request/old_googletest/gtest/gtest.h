// Stands in for a GoogleTest release before 1.10, which does not define GTEST_SKIP.
