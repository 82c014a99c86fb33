// Fits the planners' constants to the times of their tiles. Least squares brings the model near
// those times. A coordinate search then lowers the time that its choices lose, which is a step
// function of the constants.
#ifndef BENCHMARKS_TUNE_FIT_CUH
#define BENCHMARKS_TUNE_FIT_CUH

#include "tune_cases.cuh"

#include <gsl/gsl_multifit_nlinear.h>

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

// Levenberg-Marquardt on logarithms. Only the ranking within a case matters, so each case has an
// offset of its own, and its fastest tiles weigh most.
class LeastSquares {
    // A tile that takes a fifth longer than the best weighs a third as much.
    static constexpr double focus = 6;
    // A constant that the times say little about stays near its start.
    static constexpr double pull = 0.15;

  public:
    LeastSquares(const TileTimes &measured, const pcr::Tuning &first)
        : times(measured), start(first) {}

    pcr::Tuning run() {
        pcr::Tuning unchanged = start;
        gsl_multifit_nlinear_fdf problem = {};
        problem.n = problem.p = constants_of(unchanged).size();
        for (const TuneCase &one : times.cases)
            problem.n += one.tiles.size();
        problem.params = this;
        problem.f = [](const gsl_vector *logs, void *fit, gsl_vector *residuals) {
            return static_cast<LeastSquares *>(fit)->find_residuals(residuals, logs), 0;
        };
        const gsl_multifit_nlinear_parameters usual = gsl_multifit_nlinear_default_parameters();
        gsl_multifit_nlinear_workspace *work =
            gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &usual, problem.n, problem.p);
        gsl_vector *logs = gsl_vector_calloc(problem.p);
        gsl_multifit_nlinear_init(logs, &problem, work);
        int reason = 0;
        gsl_multifit_nlinear_driver(40, 1e-3, 1e-6, 0, nullptr, nullptr, &reason, work);
        const pcr::Tuning fitted = scaled_by(gsl_multifit_nlinear_position(work));
        gsl_vector_free(logs);
        gsl_multifit_nlinear_free(work);
        return fitted;
    }

  private:
    pcr::Tuning scaled_by(const gsl_vector *logs) const {
        pcr::Tuning tuning = start;
        size_t index = 0;
        for (double *constant : constants_of(tuning))
            *constant *= exp(std::clamp(gsl_vector_get(logs, index++), -10.0, 10.0));
        return tuning;
    }

    void find_residuals(gsl_vector *residuals, const gsl_vector *logs) const {
        const pcr::Tuning tuning = scaled_by(logs);
        pcr::Card card = times.card;
        card.tuning = &tuning;
        size_t at = 0;
        for (; at < logs->size; at++)
            gsl_vector_set(residuals, at, pull * gsl_vector_get(logs, at));
        for (const TuneCase &one : times.cases) {
            const AnyPlanner planner = one.kernel.planner(card, one.shape);
            const double best = one.best_time();
            std::vector<std::pair<double, double>> misses;
            double sum = 0, total = 0;
            for (const TimedTile &tile : one.tiles) {
                const auto cost = [&](const auto &p) {
                    return p.cost_of(tile.plan, tile.filling, INFINITY);
                };
                // A cost is the fourth power of a time.
                const double miss = log(std::visit(cost, planner)) / 4 - log(tile.microseconds);
                const double weight = sqrt(one.weight(card)) * pow(best / tile.microseconds, focus);
                misses.emplace_back(miss, weight);
                sum += weight * weight * miss, total += weight * weight;
            }
            for (const auto &[miss, weight] : misses)
                gsl_vector_set(residuals, at++, weight * (miss - sum / total));
        }
    }

    const TileTimes &times;
    pcr::Tuning start;
};

// A choice that loses a fifth counts twice.
inline double loss_of(const TileTimes &times, const pcr::Tuning &tuning) {
    pcr::Card card = times.card;
    card.tuning = &tuning;
    double sum = 0;
    for (const TuneCase &one : times.cases) {
        const double lost = one.chosen_time(card) / one.best_time() - 1;
        sum += one.weight(card) * lost * (1 + 5 * lost);
    }
    return sum;
}

inline pcr::Tuning fitted_tuning(const TileTimes &times, const pcr::Tuning &start_from) {
    pcr::Tuning tuning = LeastSquares(times, start_from).run();
    // A change must gain more than the noise of one time, or the constants would drift with that.
    constexpr double least_gain = 0.02;
    double least = loss_of(times, tuning);
    for (double before = INFINITY; least < before;) {
        before = least;
        for (double *constant : constants_of(tuning)) {
            const double start = *constant;
            double best = start;
            for (double step : {1.1, 1.25, 1.6, 2.5, 6.0, 30.0})
                for (double value : {start * step, start / step}) {
                    *constant = value;
                    if (const double loss = loss_of(times, tuning); loss < least - least_gain)
                        least = loss, best = value;
                }
            *constant = best;
        }
    }
    return tuning;
}

#endif
