#include "solver.h"

#include <boost/numeric/odeint/algebra/vector_space_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>

#include "validation.h"

namespace glycemic {

void AdvanceState(Equations equations, const Patient& patient, Infusion infusion, double step,
                  int steps, State& state) {
  namespace odeint = boost::numeric::odeint;
  odeint::runge_kutta4_classic<State, double, State, double, odeint::vector_space_algebra> stepper;
  const auto system = [&](const State& at, State& rate, double /*minute*/) {
    rate = equations(patient, at, infusion);
  };
  for (int i = 0; i < steps; ++i) {
    stepper.do_step(system, state, 0.0, step);
    ValidateStability(state, step);
  }
}

}  // namespace glycemic
