// Compiles and runs emitted tests, which discovery_test.cc compares with these files.

#include <metamorph/metamorph.h>

#include <cmath>
#include <numbers>

#include "subjects.h"

#include "golden/logarithm.inc"
#include "golden/queue.inc"
#include "golden/trip.inc"
