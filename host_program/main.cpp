#include <cstdio>
#include <new>

#include "session.hpp"
#include "signals.hpp"
#include "subcommands.hpp"

using namespace cellsplit::command;

namespace {

constexpr int kErrorStatus = 2;

int run(int argc, char** argv) {
  const std::vector<Subcommand> subcommands = {
      info_subcommand(), count_subcommand(), refine_subcommand(), canon_subcommand(),  uniq_subcommand(),
      iso_subcommand(),  aut_subcommand(),   train_subcommand(),  evolve_subcommand(), predict_subcommand(),
  };
  CommonOptions common;
  const Action action =
      parse_command_line(argc, argv, subcommands, [&](Arguments args) { common.declare(args); });
  if (!action) return 0;
  if (common.time_limit > 0) enforce_time_limit(common.time_limit);
  Session session(common);
  int status = 0;
  try {
    status = action(session);
  } catch (const Failure& failure) {
    // The results for the graphs before a bad one still stand.
    if (failure.status() != CELLSPLIT_IO_ERROR) session.out().flush();
    throw;
  }
  session.out().commit();
  return status;
}

int complain(const char* message, int status) {
  std::fprintf(stderr, "cellsplit: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  install_signal_handlers();
  try {
    return run(argc, argv);
  } catch (const Failure& failure) {
    return complain(failure.what(),
                    failure.status() == CELLSPLIT_TIME_LIMIT ? kTimeLimitStatus : kErrorStatus);
  } catch (const std::bad_alloc&) {
    return complain("out of host memory", kErrorStatus);
  } catch (const std::exception& error) {
    return complain(error.what(), kErrorStatus);
  }
}
