// Where things are. Built files are found from the running program, so a build folder can be copied
// elsewhere.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace cellsplit::test {

inline std::filesystem::path program_path(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

inline std::filesystem::path command_path() { return program_path("cellsplit"); }

inline std::filesystem::path library_path() {
  return program_path("../lib/libcellsplit.so").lexically_normal();
}

// A file below the folder that CELLSPLIT_GRAPHS names, or nothing without that setting.
inline std::optional<std::filesystem::path> public_graph(const std::string& name) {
  const char* folder = std::getenv("CELLSPLIT_GRAPHS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::path(folder) / name;
}

}  // namespace cellsplit::test
