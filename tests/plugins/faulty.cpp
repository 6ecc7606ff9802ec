// Plugins that go wrong, for the tests of what the host then says. Macros choose the library's
// fault.
#include <wriggle/controller.h>

#ifdef MISSING_SYMBOL
void never_defined();
#endif

namespace {

class Faulty final : public wriggle::Controller {
 public:
  void declare(wriggle::Parameters& p) override {
    p.choice("fault", fault_, {"throws", "nan", "unlisted_state", "global"}, "What goes wrong.");
    p.add("after", after_, "When.");
  }

  void control(const wriggle::Tick& tick) override {
    static double shared = 0;
    if (tick.time < after_) return;
    if (fault_ == Fault::throws) throw std::runtime_error("out of <cheese>");
    tick.actuators[1] = fault_ == Fault::nan
                            ? std::nan("")
                            : std::sin((fault_ == Fault::global ? shared : own_) += 0.01);
  }

 private:
  enum class Fault { throws, nan, unlisted_state, global } fault_ = Fault::throws;
  double after_ = 0.5;
  double own_ = 0;
};

}  // namespace

#if defined(FINGERPRINT)
#pragma GCC visibility push(default)
extern "C" const wriggle::Fingerprint wriggle_fingerprint{FINGERPRINT};
extern "C" void wriggle_register(wriggle::Registry& registry) {
  registry.add<Faulty>("never", "The host must not get this far.");
  std::abort();
}
#pragma GCC visibility pop
#elif defined(NO_ENTRY)
void add(wriggle::Registry& registry) { registry.add<Faulty>("never", "Nothing calls this."); }
#else
WRIGGLE_PLUGIN(registry) {
#ifdef MISSING_SYMBOL
  never_defined();
#endif
  registry.add<Faulty>(NAME, "Goes wrong.");
}
#endif
