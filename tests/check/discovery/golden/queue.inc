
// Doubling arrival_rate does not decrease the output.
TEST(MeanWaitRelations, DoublingArrivalRate) {
  EXPECT_METAMORPHIC(MeanWait, kQueues, mt::On(&Queue::arrival_rate, mt::Multiply(2)),
                     mt::DoesNotDecrease());
}

// Doubling arrival_rate increases the output.
TEST(MeanWaitRelations, DoublingArrivalRateInDistribution) {
  EXPECT_STAT_METAMORPHIC(MeanWait, kQueues, mt::On(&Queue::arrival_rate, mt::Multiply(2)),
                          mt::Increases());
}

// Doubling service_rate does not increase the output.
TEST(MeanWaitRelations, DoublingServiceRate) {
  EXPECT_METAMORPHIC(MeanWait, kQueues, mt::On(&Queue::service_rate, mt::Multiply(2)),
                     mt::DoesNotIncrease());
}

// Doubling service_rate decreases the output.
TEST(MeanWaitRelations, DoublingServiceRateInDistribution) {
  EXPECT_STAT_METAMORPHIC(MeanWait, kQueues, mt::On(&Queue::service_rate, mt::Multiply(2)),
                          mt::Decreases());
}

// Doubling arrival_rate and service_rate halves the output.
TEST(MeanWaitRelations, DoublingArrivalRateAndServiceRate) {
  EXPECT_METAMORPHIC(MeanWait, kQueues,
                     mt::Then(mt::On(&Queue::arrival_rate, mt::Multiply(2)),
                              mt::On(&Queue::service_rate, mt::Multiply(2))),
                     mt::ScaledBy(0.5));
}
