#include <dlfcn.h>
#include <epoxy/egl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "runner/error.h"
#include "viewer/offscreen.h"

namespace wriggle::viewer {
namespace {

[[noreturn]] void fail(const char* what) {
  throw Error(
      fmt::format("cannot draw without a display: {} (EGL error {:#x}). It needs Mesa's drivers, "
                  "which on Debian are the packages libegl-mesa0 and libgl1-mesa-dri",
                  what, eglGetError()));
}

/// Nothing links them, so that the program starts without. Epoxy would abort for want of one.
void open_libraries() {
  for (const char* name : {"libEGL.so.1", "libGL.so.1"}) {
    if (dlopen(name, RTLD_LAZY) != nullptr) continue;
    throw Error(fmt::format("cannot draw: {}. On Debian, it needs the packages libegl1 and libgl1",
                            dlerror()));
  }
}

/// GLX notices a fork in its first call after it, and then drops the current context, even EGL's.
/// Epoxy would make that call later, to look a function up.
void let_glx_notice_a_fork() {
  void* glx = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
  if (glx == nullptr) return;
  if (void* call = dlsym(glx, "glXGetCurrentContext")) reinterpret_cast<void* (*)()>(call)();
  dlclose(glx);
}

/// For a forked child, before the inherited handler in which Mesa joins its parent's threads.
void leave_at_once(int status, void* /*unused*/) {
  std::fflush(nullptr);
  _exit(status);
}

/// A forked child inherits its parent's display without the driver's threads, and would wait for
/// those for ever. Mesa has one display for no attributes, and another for an empty list of them.
EGLDisplay display_of_this_process() {
  static std::mutex mutex;
  static std::map<EGLDisplay, pid_t> owners;
  static constexpr EGLAttrib empty = EGL_NONE;
  const std::scoped_lock lock(mutex);
  open_libraries();
  let_glx_notice_a_fork();
  // Epoxy would want a display first, to ask it for its version.
  const auto platform_display =
      reinterpret_cast<PFNEGLGETPLATFORMDISPLAYPROC>(eglGetProcAddress("eglGetPlatformDisplay"));
  for (const EGLAttrib* attributes : std::array<const EGLAttrib*, 2>{nullptr, &empty}) {
    EGLDisplay display = platform_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr, attributes);
    const auto [owner, fresh] = owners.try_emplace(display, getpid());
    if (fresh && attributes != nullptr) on_exit(leave_at_once, nullptr);
    if (owner->second == getpid()) return display;
  }
  throw Error(
      "cannot draw in this process, which was forked from one that had drawn; start it by `spawn`");
}

}  // namespace

Offscreen::Offscreen() : display_(display_of_this_process()) {
  if (display_ == EGL_NO_DISPLAY || !eglInitialize(display_, nullptr, nullptr)) {
    fail("there is no surfaceless EGL platform");
  }
  constexpr std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                         3,
                                         EGL_CONTEXT_MINOR_VERSION,
                                         3,
                                         EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                         EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                         EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
  if (context_ == EGL_NO_CONTEXT) fail("the driver has no OpenGL 3.3");
  if (!eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) {
    eglDestroyContext(display_, context_);
    fail("the driver cannot draw without a surface");
  }
}

// The display is left initialised: it is one for the whole process, and others may be using it.
Offscreen::~Offscreen() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

void Offscreen::set_current(bool current) {
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, current ? context_ : EGL_NO_CONTEXT);
}

}  // namespace wriggle::viewer
