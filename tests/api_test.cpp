#include "cellsplit/api.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>
#include <string>

#include "testing.hpp"

using namespace cellsplit::test;

namespace {

// The lines that a binutils program prints about the library.
std::set<std::string> inspect_library(const std::string& program) {
  REQUIRE(setenv("CELLSPLIT_LIBRARY", library_path().c_str(), 1) == 0);
  const std::unique_ptr<FILE, int (*)(FILE*)> output(
      popen((program + " \"$CELLSPLIT_LIBRARY\"").c_str(), "r"), pclose);
  REQUIRE(output != nullptr);
  std::set<std::string> lines;
  for (char line[1024]; std::fgets(line, sizeof line, output.get()) != nullptr;) {
    lines.emplace(line, std::strcspn(line, "@\n"));
  }
  return lines;
}

}  // namespace

TEST_CASE("the library exports the calls of its table and nothing else", "[api]") {
#define NAME_OF(name) std::string("cellsplit_") + #name,
  std::set<std::string> listed = {CELLSPLIT_CALLS(NAME_OF)};
  listed.insert("cellsplit_get_api");
  CHECK(inspect_library("nm --dynamic --defined-only --just-symbols") == listed);
}

TEST_CASE("the library needs neither the driver nor a shared CUDA runtime", "[api]") {
  int needed = 0;
  for (const std::string& line : inspect_library("readelf --dynamic")) {
    if (line.find("NEEDED") == std::string::npos) continue;
    ++needed;
    CAPTURE(line);
    CHECK(line.find("libcuda") == std::string::npos);
  }
  CHECK(needed > 0);
}

TEST_CASE("each entry of the table is the call of that name", "[api]") {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(library_path().c_str(), RTLD_NOW), dlclose);
  REQUIRE(library != nullptr);
  const auto get_api =
      reinterpret_cast<cellsplit_get_api_function>(dlsym(library.get(), "cellsplit_get_api"));
  REQUIRE(get_api != nullptr);
  const cellsplit_api* api = get_api(CELLSPLIT_API_VERSION);
  REQUIRE(api != nullptr);
#define ENTRY_OF(name) {"cellsplit_" #name, reinterpret_cast<void*>(api->name)},
  const std::vector<std::pair<const char*, void*>> entries = {CELLSPLIT_CALLS(ENTRY_OF)};
  for (const auto& [name, address] : entries) CHECK(address == dlsym(library.get(), name));
}

TEST_CASE("the table serves older programs and refuses newer ones", "[api]") {
  CHECK(cellsplit_get_api(1) == cellsplit_get_api(CELLSPLIT_API_VERSION));
  CHECK(cellsplit_get_api(0) == nullptr);
  CHECK(cellsplit_get_api(CELLSPLIT_API_VERSION + 1) == nullptr);
  CHECK(std::string(cellsplit_last_error()).find("API version") != std::string::npos);

  // Programs that are already built rely on these places.
  CHECK(offsetof(cellsplit_api, context_init) == 3 * sizeof(void*));
  CHECK(offsetof(cellsplit_api, count_sparse) == 16 * sizeof(void*));
}
