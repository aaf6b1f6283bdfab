// A graph whose answer has a closed form, so that it can be larger than any reference could handle.
#include <algorithm>

#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

// A ring on which each vertex is joined to the `reach` nearest on either side, with vertex 0 colored.
// Its cells are the mirror pairs {v, n - v}.
void check_ring(const std::vector<Backend>& chosen, int n, int reach) {
  TestGraph ring{
      .vertices = n, .starts = std::vector<size_t>(n + 1), .degrees = std::vector<int>(n, 2 * reach)};
  ring.neighbors.resize(ring.arc_count());
  ring.colors.resize(n);
  ring.colors[0] = 1;
  std::vector<int> mirror_pair(n);
#pragma omp parallel for
  for (int v = 0; v < n; ++v) {
    const size_t start = size_t{2} * reach * v;
    for (int step = 1; step <= reach; ++step) {
      ring.neighbors[start + reach - step] = (v + n - step) % n;
      ring.neighbors[start + reach + step - 1] = (v + step) % n;
    }
    ring.starts[v] = start;
    mirror_pair[v] = std::min(v, n - v);
  }

  for (const Backend& backend : chosen) {
    CAPTURE(backend.name);
    const Graph graph = make_graph(backend.context(), ring.view());
    auto info = sized<cellsplit_graph_info>();
    ok(cellsplit_graph_describe(graph, &info));
    CHECK(info.arcs == uint64_t{2} * reach * n);
    CHECK((unordered(refined(graph).cells) == mirror_pair));
  }
}

}  // namespace

TEST_CASE("a dense ring with one colored vertex refines to mirror pairs", "[refine]") {
  check_ring(backends(), 700, 310);
}

TEST_CASE("a graph may have more than 2^32 arcs", "[.huge]") {
  std::vector<Backend> chosen = {{"cpu", CELLSPLIT_CPU}};
  if (gpu_or_skip()) chosen.push_back({"cuda", CELLSPLIT_CUDA});
  check_ring(chosen, 70'000, 31'000);
}
