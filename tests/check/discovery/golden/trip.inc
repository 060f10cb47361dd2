
// Doubling route.legs doubles price, extremes[0], extremes[1] and waypoints.distance; does not
// change pause and waypoints.index.
TEST(PlanTripRelations, DoublingRouteLegs) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips, mt::On(&Trip::route, mt::On(&Route::legs, mt::Multiply(2))),
                     mt::All(mt::Of(&Itinerary::price, mt::ScaledBy(2)),
                             mt::Of(&Itinerary::extremes, mt::ScaledBy(2)),
                             mt::Of(&Itinerary::pause, mt::Unchanged()),
                             mt::Of(&Itinerary::waypoints,
                                    mt::All(mt::OfColumn(&Waypoint::distance, mt::ScaledBy(2)),
                                            mt::OfColumn(&Waypoint::index, mt::Unchanged())))),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Adding 1 to route.legs adds 1 to extremes[0] and extremes[1].
TEST(PlanTripRelations, Adding1ToRouteLegs) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips, mt::On(&Trip::route, mt::On(&Route::legs, mt::Add(1))),
                     mt::Of(&Itinerary::extremes, mt::ShiftedBy(1)),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Permuting route.legs does not change price, extremes[0] and extremes[1].
TEST(PlanTripRelations, PermutingRouteLegs) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips, mt::On(&Trip::route, mt::On(&Route::legs, mt::Permute())),
                     mt::All(mt::Of(&Itinerary::price, mt::Unchanged()),
                             mt::Of(&Itinerary::extremes, mt::Unchanged())),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Adding 1 to route.stop does not change price, extremes[0], extremes[1], waypoints.distance and
// waypoints.index; adds 1 to pause.
TEST(PlanTripRelations, Adding1ToRouteStop) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips,
                     mt::On(&Trip::route, mt::On(&Route::stop, mt::Add(std::chrono::minutes(1)))),
                     mt::All(mt::Of(&Itinerary::price, mt::Unchanged()),
                             mt::Of(&Itinerary::extremes, mt::Unchanged()),
                             mt::Of(&Itinerary::pause, mt::ShiftedBy(1)),
                             mt::Of(&Itinerary::waypoints, mt::Unchanged())),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Doubling route.stop doubles pause.
TEST(PlanTripRelations, DoublingRouteStop) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips, mt::On(&Trip::route, mt::On(&Route::stop, mt::Multiply(2))),
                     mt::Of(&Itinerary::pause, mt::ScaledBy(2)),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Changing fare to Fare::kFull does not decrease price; does not change extremes[0], extremes[1],
// pause, waypoints.distance and waypoints.index.
TEST(PlanTripRelations, ChangingFareToFareKFull) {
  EXPECT_METAMORPHIC(
      PlanTrip, kTrips, mt::On(&Trip::fare, [](auto& value) { value = Fare::kFull; }),
      mt::All(mt::Of(&Itinerary::price, mt::DoesNotDecrease()),
              mt::Of(&Itinerary::extremes, mt::Unchanged()),
              mt::Of(&Itinerary::pause, mt::Unchanged()),
              mt::Of(&Itinerary::waypoints, mt::Unchanged())),
      mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}

// Skipping the stop does not change price, extremes[0], extremes[1], waypoints.distance and
// waypoints.index; does not increase pause.
TEST(PlanTripRelations, SkippingTheStop) {
  EXPECT_METAMORPHIC(PlanTrip, kTrips, [](Trip& trip) { trip.route.stop = {}; },
                     mt::All(mt::Of(&Itinerary::price, mt::Unchanged()),
                             mt::Of(&Itinerary::extremes, mt::Unchanged()),
                             mt::Of(&Itinerary::pause, mt::DoesNotIncrease()),
                             mt::Of(&Itinerary::waypoints, mt::Unchanged())),
                     mt::Assume([](const Trip& trip) { return trip.route.legs.size() < 5; }));
}
