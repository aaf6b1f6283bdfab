#include "io/adjacency.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <thread>

#include "cpu/pages.hpp"
#include "cpu/sort.hpp"

namespace cellsplit::io {
namespace {

constexpr const char* kStage = "sorting edges";
constexpr size_t kCachedEdges = size_t{1} << 16;

int target_of(int item) { return item; }
int target_of(const LabeledTarget& item) { return item.target; }

void sort_items(int* row, size_t size) { sort_row(row, size); }
void sort_items(LabeledTarget* row, size_t size) { std::sort(row, row + size); }

// Item is what a row holds: int or LabeledTarget.
template <class Item>
class Builder {
 public:
  Builder(Draft& draft, const Watch& watch, size_t* starts, HostArray<Item>& items)
      : draft_(draft), host_(draft.host), watch_(watch), starts_(starts), items_(items) {}

  Tally build() {
    Tally tally;
    if (draft_.edges.size() > grain_of(host_, kCachedEdges)) {
      build_by_bands(tally);
    } else {
      items_.reset(host_, 2 * draft_.edges.size());
      fill_rows(0, vertices_, items_.data(),
                [&](const auto& visit) { for_each_arc(0, draft_.edges.size(), visit); });
      if (fills_tidy_rows()) {
        std::copy_backward(starts_, starts_ + vertices_, starts_ + vertices_ + 1);
        starts_[0] = 0;
      } else {
        starts_[vertices_] = tidy_rows(0, vertices_, items_.data(), items_.data(), tally);
      }
    }
    return tally;
  }

 private:
  // Edges in the order of graph6 and sparse6, without loops and repeats, leave nothing to sort or merge.
  [[nodiscard]] bool fills_tidy_rows() const {
    uint64_t previous = 0;
    for (const auto [from, to] : draft_.edges) {
      const uint64_t key = uint64_t{to} << 32 | from;
      if (from >= to || key <= std::exchange(previous, key)) return false;
    }
    return true;
  }

  template <class Visit>
  void for_each_arc(size_t begin, size_t end, const Visit& visit) const {
    const Edge* edges = draft_.edges.begin();
    const auto item = [&](uint32_t target, size_t i) -> Item {
      if constexpr (std::is_same_v<Item, int>) {
        return static_cast<int>(target);
      } else {
        return {static_cast<int>(target), draft_.labels[i]};
      }
    };
    for (size_t i = begin; i < end; ++i) {
      const auto [from, to] = edges[i];
      visit(from, item(to, i));
      if (mirrors_ && from != to) visit(to, item(from, i));
    }
  }

  // A stable counting sort of the arcs of rows [first, last) into `out`. Leaves each row's end in starts_.
  template <class Arcs>
  void fill_rows(size_t first, size_t last, Item* out, const Arcs& arcs) {
    size_t* const starts = starts_;
    std::fill(starts + first, starts + last, 0);
    arcs([&](size_t row, const Item& /*item*/) { ++starts[row]; });
    std::exclusive_scan(starts + first, starts + last, starts + first, size_t{0});
    arcs([&](size_t row, const Item& item) { out[starts[row]++] = item; });
  }

  // Sorts the rows that fill_rows left in `in`, and moves what stays to `out`, which may be the same.
  // Leaves each row's start in starts_, and returns how many items stay.
  size_t tidy_rows(size_t first, size_t last, Item* in, Item* out, Tally& tally) {
    size_t kept = 0;
    size_t begin = 0;
    for (size_t row = first; row < last; ++row) {
      const size_t end = std::exchange(starts_[row], kept);
      sort_items(in + begin, end - begin);
      const auto self = static_cast<int>(row);
      for (const size_t row_start = kept; begin < end; ++begin) {
        const Item item = in[begin];
        if (target_of(item) == self && drops_loops_) {
          ++tally.dropped_loops;
        } else if (merges_ && kept > row_start && out[kept - 1] == item) {
          tally.merged += !lists_twice_ || target_of(item) >= self ? 1 : 0;
        } else {
          tally.loops += target_of(item) == self ? 1 : 0;
          out[kept++] = item;
        }
      }
    }
    return kept;
  }

  // Scattering arcs over all rows would miss the cache each time. So they are first dealt into bands of
  // consecutive rows, and then each band is sorted in the cache by one thread.
  void build_by_bands(Tally& tally) {
    constexpr size_t kMostBands = 1024;
    const size_t wanted =
        std::clamp<size_t>(4 * draft_.edges.size() / grain_of(host_, kCachedEdges), 1, kMostBands);
    shift_ = std::min<int>(std::bit_width(vertices_ / wanted), std::numeric_limits<uint16_t>::digits);
    bands_ = (vertices_ >> shift_) + 1;
    deal();
    draft_.edges = {};
    draft_.labels = {};
    close_gaps(sort_bands(tally));
  }

  void deal() {
    const size_t edges = draft_.edges.size();
    const size_t parts = std::min<size_t>(host_.threads, edges);
    const int shift = shift_;
    std::vector<size_t> places(parts * bands_);
    const auto for_each_part = [&](const auto& visit) {
      parallel_for(host_, parts, 1, [&](size_t part) {
        size_t* const place = &places[part * bands_];
        for_each_arc(edges * part / parts, edges * (part + 1) / parts,
                     [&](uint32_t row, const Item& item) { visit(place[row >> shift], row, item); });
      });
    };
    for_each_part([](size_t& count, uint32_t /*row*/, const Item& /*item*/) { ++count; });
    band_starts_.assign(bands_ + 1, 0);
    size_t total = 0;
    for (size_t band = 0; band < bands_; ++band) {
      for (size_t part = 0; part < parts; ++part) total += std::exchange(places[part * bands_ + band], total);
      band_starts_[band + 1] = total;
    }
    watch_.poll(kStage, 0);
    items_.reset(host_, total);
    rows_in_band_.reset(host_, total);
    fault_in(host_, items_.data(), total);
    fault_in(host_, rows_in_band_.data(), total);
    fault_in(host_, starts_, vertices_);
    for_each_part([items = items_.data(), rows = rows_in_band_.data(), mask = (uint32_t{1} << shift) - 1](
                      size_t& place, uint32_t row, const Item& item) {
      constexpr size_t kAhead = 64;
      const size_t at = place++;
      __builtin_prefetch(reinterpret_cast<const char*>(items + at) + kAhead, 1);
      __builtin_prefetch(reinterpret_cast<const char*>(rows + at) + kAhead, 1);
      rows[at] = static_cast<uint16_t>(row & mask);
      items[at] = item;
    });
  }

  [[nodiscard]] size_t first_row(size_t band) const { return std::min(band << shift_, vertices_); }

  // Returns how many items each band keeps.
  std::vector<size_t> sort_bands(Tally& tally) {
    std::vector<size_t> kept(bands_);
    std::vector<Tally> tallies(bands_);
    std::vector<HostArray<Item>> scratch(host_.threads);
    const std::thread::id caller = std::this_thread::get_id();
    parallel_ranges(host_, bands_, 1, [&](size_t first_band, size_t last_band, int worker) {
      const bool may_poll = std::this_thread::get_id() == caller;
      for (size_t band = first_band; band < last_band; ++band) {
        if (may_poll) watch_.poll(kStage, static_cast<double>(band) / static_cast<double>(bands_));
        const size_t begin = band_starts_[band];
        const size_t end = band_starts_[band + 1];
        const size_t first = first_row(band);
        const size_t last = first_row(band + 1);
        scratch[worker].reset(host_, end - begin);
        fill_rows(first, last, scratch[worker].data(), [&](const auto& visit) {
          for (size_t i = begin; i < end; ++i) visit(first + rows_in_band_[i], items_[i]);
        });
        Tally found;
        kept[band] = tidy_rows(first, last, scratch[worker].data(), items_.data() + begin, found);
        tallies[band] = found;
      }
    });
    rows_in_band_ = {};
    for (const Tally& found : tallies) {
      tally.loops += found.loops;
      tally.merged += found.merged;
      tally.dropped_loops += found.dropped_loops;
    }
    return kept;
  }

  void close_gaps(const std::vector<size_t>& kept) {
    std::vector<size_t> places(bands_ + 1);
    std::partial_sum(kept.begin(), kept.end(), places.begin() + 1);
    HostArray<Item> closed(host_, places == band_starts_ ? 0 : places.back());
    fault_in(host_, closed.data(), closed.size());
    parallel_for(host_, bands_, 1, [&](size_t band) {
      for (size_t row = first_row(band); row < first_row(band + 1); ++row) starts_[row] += places[band];
      if (!closed.empty())
        std::copy_n(items_.data() + band_starts_[band], kept[band], closed.data() + places[band]);
    });
    if (!closed.empty()) items_.swap(closed);
    starts_[vertices_] = places.back();
  }

  Draft& draft_;
  Host& host_;
  const Watch& watch_;
  size_t* starts_;
  HostArray<Item>& items_;
  const size_t vertices_ = draft_.names.size();
  const bool lists_twice_ = draft_.traits.entry == Entry::both_arcs || !draft_.is_directed();
  const bool mirrors_ = lists_twice_ && draft_.traits.entry != Entry::one_end;
  const bool merges_ = !draft_.keeps_repeats();
  const bool drops_loops_ = draft_.options.simple;

  int shift_ = 0;  // a band has 2^shift_ rows
  size_t bands_ = 0;
  std::vector<size_t> band_starts_;
  HostArray<uint16_t> rows_in_band_;
};

}  // namespace

void Adjacency::build(Draft& draft, const Watch& watch) {
  Host& host = draft.host;
  const size_t vertices = draft.names.size();
  if (vertices > INT32_MAX) fail(Status::limit_exceeded, "a graph can have at most ", INT32_MAX, " vertices");
  const bool labeled = draft.has_weights && draft.wants_labels();
  starts_.reset(host, vertices + 1);
  if (draft.small) {
    tally_ = {};
    targets_.reset(host, kSmallArcRoom);
    list_small_rows(*draft.small, starts_.data(), targets_.data());
  } else if (labeled) {
    tally_ = Builder(draft, watch, starts_.data(), labeled_).build();
    targets_.reset(host, starts_[vertices]);
    labels_.reset(host, starts_[vertices]);
    fault_in(host, targets_.data(), targets_.size());
    fault_in(host, labels_.data(), labels_.size());
    parallel_for(host, starts_[vertices], kLightGrain, [&](size_t i) {
      targets_[i] = labeled_[i].target;
      labels_[i] = labeled_[i].label;
    });
    if (labeled_.size() > 2 * kCachedEdges) labeled_ = {};
  } else {
    tally_ = Builder(draft, watch, starts_.data(), targets_).build();
  }
  tally_.edges = draft.is_directed() ? starts_[vertices] : (starts_[vertices] + tally_.loops) / 2;
  view_ = {.vertices = static_cast<int>(vertices),
           .directed = draft.is_directed(),
           .starts = starts_.data(),
           .neighbors = targets_.data(),
           .labels = labeled ? labels_.data() : nullptr,
           .colors = draft.colors.empty() ? nullptr : draft.colors.data()};
}

}  // namespace cellsplit::io
