// Fits the planners' constants to the times of their tiles. What is minimised is the time that
// their choices lose. That is a step function of the constants, so this is a coordinate search.
#ifndef BENCHMARKS_TUNE_FIT_CUH
#define BENCHMARKS_TUNE_FIT_CUH

#include "tune_cases.cuh"

inline void list_constants(std::vector<double *> &all, double &constant) {
    all.push_back(&constant);
}
inline void list_constants(std::vector<double *> &all, pcr::Effort &effort) {
    for (double *constant :
         {&effort.row, &effort.thread, &effort.level, &effort.lone_block, &effort.unfetched})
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

inline std::vector<double> chosen_times(const TileTimes &times, const pcr::Tuning &tuning) {
    pcr::Card card = times.card;
    card.tuning = &tuning;
    std::vector<double> chosen;
    chosen.reserve(times.cases.size());
    for (const TuneCase &one : times.cases)
        chosen.push_back(one.chosen_time(card));
    return chosen;
}

// The timed shapes are a sample, so only large gains that cost no shape much are likely to carry
// over to the others. Each turn makes the one best change.
inline pcr::Tuning fitted_tuning(const TileTimes &times, pcr::Tuning tuning) {
    constexpr double least_gain = 0.2, timing_noise = 0.015, weight_of_harm = 4;
    const std::vector<double> at_start = chosen_times(times, tuning);
    const auto loss = [&] {
        const std::vector<double> chosen = chosen_times(times, tuning);
        double sum = 0;
        for (size_t i = 0; i < chosen.size(); i++) {
            const double harm = std::max(chosen[i] / at_start[i] - 1 - timing_noise, 0.0);
            sum += times.cases[i].weight() *
                   (chosen[i] / times.cases[i].best_time() + weight_of_harm * harm);
        }
        return sum;
    };
    for (;;) {
        double least = loss() - least_gain, best = 0, *changed = nullptr;
        for (double *constant : constants_of(tuning)) {
            const double start = *constant;
            for (double step : {1.2, 1.5, 2.0, 3.0, 6.0, 15.0, 50.0, 150.0, 1000.0})
                for (double value : {start * step, start / step}) {
                    *constant = value;
                    if (const double found = loss(); found < least)
                        least = found, best = value, changed = constant;
                }
            *constant = start;
        }
        if (!changed)
            return tuning;
        *changed = best;
    }
}

#endif
