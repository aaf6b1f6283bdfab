// Running the cellsplit command, and other programs, through the shell.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "io_testing.hpp"
#include "support/paths.hpp"

namespace cellsplit::test {

inline std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

struct Run {
  int status = 0;
  std::string out, err;
};

// Runs a script in the folder, with the built command first on the PATH and nothing on standard input.
inline Run run_in(const ScratchFolder& folder, const std::string& script) {
  const ScratchFolder streams;
  const std::string line = "cd " + shell_word(folder.path()) +
                           " && PATH=" + shell_word(command_path().parent_path()) + ":\"$PATH\" bash -c " +
                           shell_word(script) + " </dev/null >" + shell_word(streams / "out") + " 2>" +
                           shell_word(streams / "err");
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(streams / "out"),
          contents_of(streams / "err")};
}

}  // namespace cellsplit::test
