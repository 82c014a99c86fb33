// Fits the planners' constants to the times of their tiles. What is minimised is the time that
// their choices lose. That is a step function of the constants, so the fit smooths it: it takes
// every tile with a chance that falls with its cost, ever more steeply as the fit goes on.
#ifndef BENCHMARKS_TUNE_FIT_CUH
#define BENCHMARKS_TUNE_FIT_CUH

#include "tune_cases.cuh"

inline void list_constants(std::vector<double *> &all, double &constant) {
    all.push_back(&constant);
}
inline void list_constants(std::vector<double *> &all, pcr::Effort &effort) {
    for (double *constant : {&effort.row, &effort.thread, &effort.level, &effort.lone_block})
        all.push_back(constant);
}
inline void list_constants(std::vector<double *> & /*all*/, pcr::CardKey & /*not fitted*/) {}

inline std::vector<double *> constants_of(pcr::Tuning &tuning) {
    std::vector<double *> all;
#define TUNED(type, name, ...) list_constants(all, tuning.name);
#include "tuning.def"
#undef TUNED
    return all;
}

// The commonest calls count most.
inline double weight_of(const TuneCase &one) {
    constexpr double of_method[] = {3, 1.5, 1};
    const bool is_power_of_two = (one.shape.n & (one.shape.n - 1)) == 0;
    return of_method[one.kernel.method] * (one.kernel.sharing == Sharing::none ? 2 : 1) *
           (is_power_of_two ? 3 : 1);
}

// The loss of a tile that is a tenth slower than the best counts double.
inline double expected_loss(const TuneCase &one, const pcr::Card &card, double steepness) {
    std::vector<double> costs;
    std::visit(
        [&](const auto &planner) {
            for (const TimedTile &tile : one.tiles)
                costs.push_back(planner.cost_of(tile.plan, tile.filling, tile.conflicts));
        },
        one.kernel.planner(card, one.shape));
    const double least = *std::min_element(costs.begin(), costs.end()), best = one.best_time();
    double chances = 0, sum = 0;
    for (size_t i = 0; i < costs.size(); i++)
        if (costs[i] < least * (1 + 20 / steepness)) {
            const double chance = pow(least / costs[i], steepness);
            const double lost = one.tiles[i].microseconds / best - 1;
            chances += chance, sum += chance * lost * (1 + 10 * lost);
        }
    return weight_of(one) * sum / chances;
}

struct FittedConstant {
    double *value;
    std::vector<const TuneCase *> cases = {}; // that it bears on
    double moved = 0, step = 0.1, slope = 0;  // of its logarithm
};

// Descends by the signs of the slopes alone (Rprop), since the constants differ widely in effect.
// The timed shapes are a sample, so one moves far from its start only for a clear gain.
inline pcr::Tuning fitted_tuning(const TileTimes &times, pcr::Tuning tuning) {
    constexpr int rounds = 120;
    constexpr double stiffness = 0.02, nudge = 0.001, first_steepness = 12, last_steepness = 200;
    pcr::Card card = times.card;
    card.tuning = &tuning;
    double steepness = first_steepness;
    const auto loss_if_scaled = [&](double *constant, double factor, const TuneCase &one) {
        const double kept = std::exchange(*constant, *constant * factor);
        const double loss = expected_loss(one, card, steepness);
        return *constant = kept, loss;
    };
    std::vector<FittedConstant> constants;
    for (double *value : constants_of(tuning)) {
        constants.push_back({value});
        for (const TuneCase &one : times.cases)
            if (loss_if_scaled(value, 2, one) != loss_if_scaled(value, 1, one))
                constants.back().cases.push_back(&one);
    }
    for (int round = 0; round < rounds; round++) {
        std::vector<double> losses;
        for (const TuneCase &one : times.cases)
            losses.push_back(expected_loss(one, card, steepness));
        for (FittedConstant &constant : constants) {
            double slope = 2 * stiffness * constant.moved;
            for (const TuneCase *one : constant.cases)
                slope += (loss_if_scaled(constant.value, 1 + nudge, *one) -
                          losses[size_t(one - times.cases.data())]) /
                         nudge;
            constant.step = std::min(constant.step * (slope * constant.slope < 0 ? 0.6 : 1.2), 0.3);
            constant.slope = slope;
        }
        for (FittedConstant &constant : constants) {
            const double step = copysign(constant.step, -constant.slope);
            constant.moved += step, *constant.value *= exp(step);
        }
        steepness *= pow(last_steepness / first_steepness, 1.0 / rounds);
    }
    return tuning;
}

#endif
