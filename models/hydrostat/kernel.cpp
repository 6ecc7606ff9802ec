#include <algorithm>

#include "models/hydrostat/tissue.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/hydrostat/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/hydrostat/frame-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {
namespace {

using hydrostat::Tissue;

template <class T, int dimensions>
using Kernel = Frame<Tissue<T>, dimensions>;

template <class T>
bool flat(const Tissue<T>& tissue) {
  return tissue.lattice.dimensions == 2;
}

void sub_step_one(Tissue<double>& t, int index) {
  flat(t) ? Kernel<double, 2>::sub_step(t, index) : Kernel<double, 3>::sub_step(t, index);
}
void advance_lanes(Tissue<float>& t) {
  for (int i = 0; i < t.sub_steps; ++i)
    flat(t) ? Kernel<float, 2>::sub_step(t, i) : Kernel<float, 3>::sub_step(t, i);
}
void begin_one(Tissue<double>& t) {
  flat(t) ? Kernel<double, 2>::begin(t) : Kernel<double, 3>::begin(t);
}
void forces_of_one(Tissue<double>& t, double h) {
  const double share = h * t.sub_steps / t.frame;
  flat(t) ? Kernel<double, 2>::find_forces(t, 0, share)
          : Kernel<double, 3>::find_forces(t, 0, share);
}
void end_one(Tissue<double>& t) { flat(t) ? Kernel<double, 2>::end(t) : Kernel<double, 3>::end(t); }
void survey_one(Tissue<double>& t) {
  if (flat(t)) {
    Cells<Tissue<double>, 2>(t).tense<false>(0);
    Cells<Tissue<double>, 2>(t).survey();
  } else {
    Cells<Tissue<double>, 3>(t).tense<false>(0);
    Cells<Tissue<double>, 3>(t).survey();
  }
}

}  // namespace
}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle {

HWY_EXPORT(sub_step_one);
HWY_EXPORT(advance_lanes);
HWY_EXPORT(begin_one);
HWY_EXPORT(forces_of_one);
HWY_EXPORT(end_one);
HWY_EXPORT(survey_one);

void hydrostat::sub_step(Tissue<double>& tissue, int index) {
  HWY_DYNAMIC_DISPATCH(sub_step_one)(tissue, index);
}
void hydrostat::advance(Tissue<double>& tissue) {
  for (int i = 0; i < tissue.sub_steps; ++i) sub_step(tissue, i);
}
void hydrostat::advance(Tissue<float>& tissue) { HWY_DYNAMIC_DISPATCH(advance_lanes)(tissue); }
void hydrostat::begin_frame(Tissue<double>& tissue) { HWY_DYNAMIC_DISPATCH(begin_one)(tissue); }
void hydrostat::find_forces(Tissue<double>& tissue, double h) {
  HWY_DYNAMIC_DISPATCH(forces_of_one)(tissue, h);
}
void hydrostat::end_frame(Tissue<double>& tissue) { HWY_DYNAMIC_DISPATCH(end_one)(tissue); }
void hydrostat::survey(Tissue<double>& tissue) { HWY_DYNAMIC_DISPATCH(survey_one)(tissue); }

}  // namespace wriggle
#endif
