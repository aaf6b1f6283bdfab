#include <thread>

#include "testing.hpp"

using namespace cellsplit::test;

TEST_CASE("a context starts with defaults and is freed once", "[context]") {
  cellsplit_context* context = nullptr;
  REQUIRE(cellsplit_context_init(&context, nullptr) == CELLSPLIT_OK);
  const cellsplit_counters counters = counters_of(context);
  CHECK(counters.device_allocations == 0);
  CHECK(counters.launches == 0);
  CHECK(counters.startup_seconds == 0);

  cellsplit_context_free(&context);
  CHECK(context == nullptr);
  cellsplit_context_free(&context);
  cellsplit_context_free(nullptr);
}

TEST_CASE("bad context options are named and leave NULL", "[context]") {
  const auto refused = [](cellsplit_context_options options, const std::vector<std::string>& words) {
    options.size = sizeof options;
    const Context earlier = make_context(CELLSPLIT_CPU);
    cellsplit_context* context = earlier;
    check_failure(cellsplit_context_init(&context, &options), CELLSPLIT_INVALID_ARGUMENT, words);
    CHECK(context == nullptr);
  };
  refused({.backend = 7}, {"back end", "7"});
  refused({.threads = -1}, {"threads", "-1"});
  refused({.threads = 1025}, {"threads", "1025"});
  refused({.device = -2}, {"device", "-2"});
  check_failure(cellsplit_context_init(nullptr, nullptr), CELLSPLIT_INVALID_ARGUMENT, {"NULL"});
}

TEST_CASE("a device that is not there is an error for cuda", "[context]") {
  Context context;
  const auto options =
      sized<cellsplit_context_options>({.backend = CELLSPLIT_CUDA, .device = cellsplit_device_count()});
  CHECK(cellsplit_context_init(context.out(), &options) == CELLSPLIT_NO_DEVICE);
  CHECK(context.get() == nullptr);

  auto info = sized<cellsplit_device_info>();
  CHECK(cellsplit_device_describe(cellsplit_device_count(), &info) == CELLSPLIT_NO_DEVICE);
}

TEST_CASE("a cpu context refuses to start the device", "[context]") {
  check_failure(cellsplit_context_start_device(make_context(CELLSPLIT_CPU)), CELLSPLIT_INVALID_ARGUMENT,
                {"cpu"});
}

TEST_CASE("a device describes itself", "[context]") {
  if (!gpu_or_skip()) return;
  CHECK(cellsplit_built_with_cuda() == 1);
  auto info = sized<cellsplit_device_info>();
  ok(cellsplit_device_describe(0, &info));
  CHECK(!std::string(info.name).empty());
  CHECK(info.major * 10 + info.minor >= 75);
  CHECK(info.multiprocessors > 0);
  CHECK(info.memory_bytes > 0);
}

TEST_CASE("structs from older and newer headers work", "[context]") {
  Context context;

  SECTION("fields past an older size are not read") {
    const cellsplit_context_options options{.size = offsetof(cellsplit_context_options, device),
                                            .device = -1};
    CHECK(cellsplit_context_init(context.out(), &options) == CELLSPLIT_OK);
  }
  SECTION("fields past an older size are not written") {
    cellsplit_counters counters{.size = offsetof(cellsplit_counters, launches), .launches = 77};
    ok(cellsplit_context_counters(make_context(CELLSPLIT_CPU), &counters));
    CHECK(counters.launches == 77);
  }
  SECTION("unknown fields must be zero") {
    struct {
      cellsplit_context_options known;
      uint64_t unknown;
    } newer{};
    newer.known.size = sizeof newer;
    CHECK(cellsplit_context_init(context.out(), &newer.known) == CELLSPLIT_OK);
    newer.unknown = 1;
    check_failure(cellsplit_context_init(context.out(), &newer.known), CELLSPLIT_INVALID_ARGUMENT,
                  {"options"});
  }
  SECTION("a size that was never set is an error") {
    const cellsplit_context_options options{};
    check_failure(cellsplit_context_init(context.out(), &options), CELLSPLIT_INVALID_ARGUMENT, {"size"});
  }
}

TEST_CASE("bad tuning is named", "[context]") {
  const Context context = make_context(CELLSPLIT_CPU);
  const auto refused = [&](cellsplit_tuning tuning, const std::string& field) {
    tuning.size = sizeof tuning;
    check_failure(cellsplit_context_tune(context, &tuning), CELLSPLIT_INVALID_ARGUMENT, {field});
  };
  refused({.gather = 3}, "gather");
  refused({.handoff = -1}, "handoff");
  refused({.signature_bits = 64}, "signature_bits");
  refused({.grain = -1}, "grain");
  refused({.max_blocks = -1}, "max_blocks");
  refused({.shared_memory_limit = 1024}, "shared_memory_limit");
  CHECK(cellsplit_context_tune(context, nullptr) == CELLSPLIT_OK);
}

TEST_CASE("each thread has its own last error", "[context]") {
  check_failure(cellsplit_context_start_device(nullptr), CELLSPLIT_INVALID_ARGUMENT, {"context", "NULL"});
  const std::string mine = cellsplit_last_error();
  std::string theirs;
  std::thread([&] {
    cellsplit_context_init(nullptr, nullptr);
    theirs = cellsplit_last_error();
  }).join();
  CHECK(theirs != mine);
  CHECK(cellsplit_last_error() == mine);
}

TEST_CASE("a hash prints as its tag and 32 digits", "[context]") {
  CHECK(text_of({"tag1", 0x1f, 0xabcdef0123456789}) == "tag1:000000000000001fabcdef0123456789");
  check_failure(cellsplit_hash_text(nullptr, nullptr), CELLSPLIT_INVALID_ARGUMENT, {"NULL"});
}
