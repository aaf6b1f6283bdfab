// The benchmark program: prints the hardware, then runs the chosen suites.
#include <omp.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "support/handles.hpp"

using namespace cellsplit::test;

namespace {

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string gpu_name() {
  if (!has_gpu()) return "none";
  auto info = sized<cellsplit_device_info>();
  ok(cellsplit_device_describe(0, &info));
  return info.name;
}

int run(int argc, char** argv) {
  std::vector<std::string> suites;
  for (const auto& [name, body] : Suite::all()) suites.push_back(name);
  uint64_t seed = 1;
  std::string only;
  CLI::App app("Times cellsplit against its peers and checks that the answers agree.");
  app.add_option("suite", suites, "Suites to run; all by default")->check(CLI::IsMember(suites));
  app.add_option("--seed", seed, "Seed of the generated inputs");
  app.add_option("--only", only, "Run the rows whose name holds this text");
  CLI11_PARSE(app, argc, argv);

  std::cout << "cellsplit " << cellsplit_version() << ", seed " << seed << ". CPU: " << cpu_name() << ", "
            << omp_get_max_threads() << " threads. GPU: " << gpu_name() << ".\n";
  Bench bench(seed, only);
  for (const std::string& name : suites) {
    bench.start_table(name);
    Suite::all().at(name)(bench);
  }
  bench.print_summary();
  return bench.all_agree() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "cellsplit_bench: " << error.what() << '\n';
    return 2;
  }
}
