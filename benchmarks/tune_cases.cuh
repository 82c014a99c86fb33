// The shapes that the planners are fitted on, with the time of every tile that they could choose.
#ifndef BENCHMARKS_TUNE_CASES_CUH
#define BENCHMARKS_TUNE_CASES_CUH

#include "accurate.cuh"
#include "batch_kinds.cuh"
#include "pivoting_planner.cuh"
#include "plain.cuh"
#include "sharing_launcher.cuh"

#include <fstream>
#include <iomanip>
#include <tuple>
#include <variant>
#include <vector>

using AnyPlanner = std::variant<pcr::Planner, pcr::PivotingPlanner>;

struct TunedKernel {
    const char *name;
    pcr_method method;
    Sharing sharing;
    int element_size;
    std::vector<const char *> families; // an easy and a hard one, where their best tiles differ
    AnyPlanner (*planner)(const pcr::Card &, const pcr_shape &);
};

template <auto make>
AnyPlanner any_planner(const pcr::Card &card, const pcr_shape &shape) {
    return make(card, shape);
}

template <typename Real>
std::vector<TunedKernel> tuned_kernels() {
    using namespace pcr;
    constexpr int size = sizeof(Real);
    return {{"hybrid",
             PCR_HYBRID,
             Sharing::none,
             size,
             {"compact", "dorr"},
             any_planner<planner_for<Plain<Real>>>},
            {"hybrid-factored",
             PCR_HYBRID,
             Sharing::matrix,
             size,
             {"adi"},
             any_planner<SharingLauncher<Plain<Real>, false>::planner>},
            {"hybrid-shifted",
             PCR_HYBRID,
             Sharing::shifts,
             size,
             {"poisson"},
             any_planner<SharingLauncher<Plain<Real>, true>::planner>},
            {"accurate",
             PCR_ACCURATE,
             Sharing::none,
             size,
             {"dominant", "dorr"},
             any_planner<planner_for<Accurate<Real>>>},
            {"accurate-factored",
             PCR_ACCURATE,
             Sharing::matrix,
             size,
             {"adi"},
             any_planner<SharingLauncher<Accurate<Real>, false>::planner>},
            {"accurate-shifted",
             PCR_ACCURATE,
             Sharing::shifts,
             size,
             {"poisson"},
             any_planner<SharingLauncher<Accurate<Real>, true>::planner>},
            {"pivoting",
             PCR_PIVOTING,
             Sharing::none,
             size,
             {"compact", "random"},
             [](const Card &card, const pcr_shape &shape) -> AnyPlanner {
                 return PivotingPlanner(card, shape, size);
             }}};
}

struct TimedTile {
    pcr::Plan plan;
    pcr::Filling filling;
    int conflicts = pcr::bank_conflicts(plan);
    double microseconds = 0;
};

struct TuneCase {
    TunedKernel kernel;
    pcr_shape shape;
    std::vector<TimedTile> tiles = {};
    double ceiling = 0; // in microseconds

    double best_time() const {
        double best = INFINITY;
        for (const TimedTile &tile : tiles)
            best = std::min(best, tile.microseconds);
        return best;
    }

    double chosen_time(const pcr::Card &card) const {
        const auto key = [](const pcr::Plan &p) {
            return std::tuple(p.grain, p.size.team_size, p.size.systems, p.size.skew, p.by_tma,
                              p.prefetch);
        };
        const auto choose = [](const auto &planner) { return cheapest(planner); };
        const std::optional<pcr::Plan> chosen = std::visit(choose, kernel.planner(card, shape));
        for (const TimedTile &tile : tiles)
            if (chosen && key(tile.plan) == key(*chosen))
                return tile.microseconds;
        return NAN;
    }
};

// Batches that go through memory, at every layout, and smaller ones that fit the cache.
inline std::vector<pcr_shape> tuning_shapes() {
    std::vector<pcr_shape> shapes;
    for (int64_t n : {4,   12,  21,  32,  39,  47,  55,  64,  74,  87,  96,   104,  115,
                      128, 139, 150, 171, 192, 211, 230, 256, 271, 290, 310,  333,  358,
                      384, 404, 425, 446, 470, 491, 512, 601, 700, 850, 1024, 2048, 2500}) {
        const int64_t batch = batch_rows / n / 32 * 32, ragged = batch - 1 - n % 7;
        shapes.insert(shapes.end(), {pcr_contiguous(n, batch, n), pcr_interleaved(n, batch, batch),
                                     pcr_interleaved(n, ragged, ragged)});
    }
    for (int64_t n : {32, 115, 256, 512})
        for (int64_t batch : {32, 992, 3008, 10001})
            shapes.insert(shapes.end(),
                          {pcr_contiguous(n, batch, n), pcr_interleaved(n, batch, batch)});
    // At 113, systems of 17 rows a thread all meet in the same banks.
    for (int64_t n : {7, 113, 4096})
        shapes.push_back(pcr_contiguous(n, batch_rows / n, n));
    for (int64_t batch : {10, 100, 1000})
        shapes.push_back(pcr_contiguous(8192, batch, 8192));
    return shapes;
}

// With no times yet. A shape that has no tile of whole systems is left out.
inline std::vector<TuneCase> tune_cases(const pcr::Card &card) {
    std::vector<TuneCase> cases;
    for (const auto &kernels : {tuned_kernels<float>(), tuned_kernels<double>()})
        for (const TunedKernel &kernel : kernels)
            for (const pcr_shape &shape : tuning_shapes()) {
                TuneCase one = {kernel, shape};
                one.shape.shared_matrix = kernel.sharing != Sharing::none;
                const auto add = [&](const pcr::Plan &plan, const pcr::Filling &filling) {
                    one.tiles.push_back({plan, filling});
                };
                std::visit([&](const auto &planner) { for_each_candidate(planner, add); },
                           kernel.planner(card, one.shape));
                if (!one.tiles.empty())
                    cases.push_back(one);
            }
    return cases;
}

// The file has the card's limits, and then a line for each case: its label, the ceiling's time, and
// those of its tiles in the order of for_each_candidate.
struct TileTimes {
    pcr::Card card;
    std::vector<TuneCase> cases;

    bool write(const std::string &path) const {
        std::ofstream out(path);
        out << card.threads << ' ' << card.shared_bytes << ' ' << card.cache_bytes << ' '
            << card.multiprocessors << ' ' << card.generation << std::setprecision(4);
        for (const TuneCase &one : cases) {
            out << '\n' << label_of(one) << ' ' << one.ceiling;
            for (const TimedTile &tile : one.tiles)
                out << ' ' << tile.microseconds;
        }
        return bool(out << std::endl);
    }

    // Fails if the cases or their tiles are no longer those that were timed.
    bool read(const std::string &path) {
        std::ifstream in(path);
        if (!(in >> card.threads >> card.shared_bytes >> card.cache_bytes >> card.multiprocessors >>
              card.generation))
            return false;
        card.find_tuning();
        cases = tune_cases(card);
        for (TuneCase &one : cases) {
            if (std::string label; !(in >> label >> one.ceiling) || label != label_of(one))
                return false;
            for (TimedTile &tile : one.tiles)
                in >> tile.microseconds;
        }
        return bool(in);
    }

    // The mean share by which the planners' choices are slower than the best tiles.
    double regret() const {
        double sum = 0;
        for (const TuneCase &one : cases)
            sum += one.chosen_time(card) / one.best_time() - 1;
        return sum / double(cases.size());
    }

    static std::string label_of(const TuneCase &one) {
        using std::to_string;
        return one.kernel.name + (",f" + to_string(8 * one.kernel.element_size)) +
               (pcr::runs_go_across(one.shape) ? ",interleaved," : ",contiguous,") +
               to_string(one.shape.n) + "," + to_string(one.shape.systems);
    }
};

#endif
