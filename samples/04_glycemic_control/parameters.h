#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PARAMETERS_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PARAMETERS_H_

#include <array>

#include "patient.h"

namespace glycemic {

struct Parameter {
  const char* name;
  double Patient::* member;
};

// For the code that checks, prints or sets a patient's parameters by name.
inline constexpr auto kParameters = std::to_array<Parameter>({
    {"weight", &Patient::weight}, {"vg", &Patient::vg},   {"vi", &Patient::vi},
    {"egp0", &Patient::egp0},     {"f01", &Patient::f01}, {"gf", &Patient::gf},
    {"gr", &Patient::gr},         {"kr", &Patient::kr},   {"k12", &Patient::k12},
    {"ag", &Patient::ag},         {"tg", &Patient::tg},   {"ti", &Patient::ti},
    {"ke", &Patient::ke},         {"ka1", &Patient::ka1}, {"ka2", &Patient::ka2},
    {"ka3", &Patient::ka3},       {"sit", &Patient::sit}, {"sid", &Patient::sid},
    {"sie", &Patient::sie},
});

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_PARAMETERS_H_
