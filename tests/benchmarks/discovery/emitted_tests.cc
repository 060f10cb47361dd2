// The tests that one of the discovery programs wrote, with no more than the documented preamble.

#include <metamorph/metamorph.h>

#include <cmath>
#include <numbers>

#include SUBJECT_HEADER

namespace mt = metamorph;

#include EMITTED_FILE
