// One frame of a hydrostat, in its parts. Included once for each instruction set.
#if defined(WRIGGLE_HYDROSTAT_FRAME_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_HYDROSTAT_FRAME_INL_H
#undef WRIGGLE_HYDROSTAT_FRAME_INL_H
#else
#define WRIGGLE_HYDROSTAT_FRAME_INL_H
#endif

#include "models/hydrostat/cells-inl.h"
#include "models/hydrostat/contacts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

template <class Tissue, int dimensions>
struct Frame {
  static HWY_NOINLINE void begin(Tissue& tissue) {
    const Cells<Tissue, dimensions> cells(tissue);
    tissue.surveyed ? cells.template tense<true>(tissue.frame)
                    : cells.template tense<false>(tissue.frame);
    cells.weigh(tissue.frame, tissue.baths);
    Contacts<Tissue, dimensions>(tissue).find();
  }

  static HWY_NOINLINE void find_forces(Tissue& tissue, int sub_step, double share) {
    Cells<Tissue, dimensions>(tissue).find_forces();
    Contacts<Tissue, dimensions>(tissue).press(sub_step, share);
  }

  static HWY_NOINLINE void end(Tissue& tissue) {
    Contacts<Tissue, dimensions>(tissue).release();
    if (tissue.surveyed) Cells<Tissue, dimensions>(tissue).survey();
  }

  static HWY_NOINLINE void sub_step(Tissue& tissue, int index) {
    if (index == 0) begin(tissue);
    find_forces(tissue, index, 1);
    Cells<Tissue, dimensions>(tissue).integrate(tissue.frame, index);
    if (index + 1 == tissue.sub_steps) end(tissue);
  }
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
