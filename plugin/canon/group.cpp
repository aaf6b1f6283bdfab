#include "canon/group.hpp"

#include "canon/disjoint_sets.hpp"
#include "canon/labeling.hpp"

namespace cellsplit {

Group::Group(Graph& graph, const Watch& watch) : generator_starts(1), orbits(graph.vertices()) {
  Labeling labeling;
  labeling.refine(graph, watch);
  symmetries = labeling.finish(graph, watch);

  const Generators& generators = symmetries.generators;
  generator_starts.insert(generator_starts.end(), generators.ends.begin(), generators.ends.end());
  DisjointSets sets;
  sets.reset(orbits.size());
  for (size_t i = 0; i < generators.points.size(); ++i)
    sets.unite(generators.points[i], generators.images[i]);
  for (int v = 0; v < graph.vertices(); ++v) {
    orbits[v] = sets.find(v);
    orbit_count += static_cast<int>(orbits[v] == v);
  }
}

}  // namespace cellsplit
