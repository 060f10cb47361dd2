
// Doubling the input adds 1 to the output.
TEST(ApproximateLogRelations, DoublingTheInput) {
  EXPECT_METAMORPHIC(ApproximateLog, mt::LogUniform(0.1, 10.0), mt::Multiply(2),
                     mt::ShiftedBy(1).Within(1e-8));
}

// Taking the reciprocal of the input negates the output.
TEST(ApproximateLogRelations, TakingTheReciprocalOfTheInput) {
  EXPECT_METAMORPHIC(ApproximateLog, mt::LogUniform(0.1, 10.0), [](double x) { return 1 / x; },
                     mt::ScaledBy(-1).Within(1e-8));
}

// Squaring the input doubles the output.
TEST(ApproximateLogRelations, SquaringTheInput) {
  EXPECT_METAMORPHIC(ApproximateLog, mt::LogUniform(0.1, 10.0), [](double x) { return x * x; },
                     mt::ScaledBy(2).Within(1e-8));
}
