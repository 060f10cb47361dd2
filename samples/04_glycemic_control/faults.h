// Faulty versions of the patient's equations. Each gives plausible curves.
#ifndef METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_FAULTS_H_
#define METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_FAULTS_H_

#include "patient.h"

namespace glycemic {

// The kidneys clear a concentration as if it were an amount. A public implementation does this.
inline State ComputeWithUnscaledRenalClearance(const Patient& patient, const State& state,
                                               Infusion infusion) {
  Patient faulty = patient;
  faulty.kr /= patient.vg * patient.weight;
  return ComputeDerivative(faulty, state, infusion);
}

// The brain's uptake is that of a 70 kg patient, regardless of the weight.
inline State ComputeWithFixedBrainUptake(const Patient& patient, const State& state,
                                         Infusion infusion) {
  Patient faulty = patient;
  faulty.f01 *= 70 / patient.weight;
  return ComputeDerivative(faulty, state, infusion);
}

// 1% of the glucose that returns from the tissues is lost.
inline State ComputeWithTissueLoss(const Patient& patient, const State& state, Infusion infusion) {
  State rate = ComputeDerivative(patient, state, infusion);
  rate[kQ1] -= 0.01 * patient.k12 * state[kQ2];
  return rate;
}

}  // namespace glycemic

#endif  // METAMORPH_SAMPLES_04_GLYCEMIC_CONTROL_FAULTS_H_
