// The program: it parses the command line, calls one job and prints its result.
#include <cstdio>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "runner/cluster/team.h"
#include "runner/document/yaml.h"
#include "runner/files.h"
#include "runner/parallel.h"

namespace wriggle {
namespace {

Status execute(const Arguments& arguments) {
  const bool spreads = arguments.command == "evolve" || arguments.command == "sweep";
  const std::unique_ptr<Team> team = spreads ? Team::join() : nullptr;
  const int threads = team && arguments.threads == 0 ? team->threads() : arguments.threads;
  if (team && !team->leads()) {
    with_threads(threads, [&] { assist(*team, arguments); });
    return Status::done;
  }

  const Catalogue catalogue = load_plugins(arguments.plugins);
  Outcome outcome;
  {
    ProgressBar bar;
    Progress silent;
    const Host host{catalogue, arguments.quiet ? silent : bar, team.get()};
    with_threads(threads, [&] { outcome = perform(arguments, host); });
  }
  const bool speak = !arguments.quiet || outcome.status != Status::done;
  std::fputs(arguments.json ? to_json(outcome.result).c_str()
             : speak        ? outcome.summary.c_str()
                            : "",
             stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error("cannot write to standard output");
  return outcome.status;
}

}  // namespace
}  // namespace wriggle

int main(int count, char** words) {
  using wriggle::Status;
  wriggle::remove_drafts_on_signals();
  try {
    wriggle::Arguments arguments;
    if (const std::optional<int> status = parse_arguments(count, words, arguments)) return *status;
    return static_cast<int>(wriggle::execute(arguments));
  } catch (const wriggle::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(error.status());
  } catch (const std::bad_alloc&) {
    std::fputs("out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return static_cast<int>(Status::bad_input);
}
