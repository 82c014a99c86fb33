// Seeded systems that are made to mislead a solver: nearly singular, badly scaled, or with an
// elimination that is unstable, and with the trouble where the caller says that tiles meet.
#ifndef TESTS_LIBRARY_HOSTILE_CUH
#define TESTS_LIBRARY_HOSTILE_CUH

#include "library_run.cuh"

#include <random>

enum class Trouble { resonant, weak_pivots, scaled, graded, singular, count };

template <typename Real>
class Hostile {
  public:
    Hostile(uint64_t seed, int64_t rows, bool ring, int64_t tile_rows)
        : bits(seed), n(rows), tile(tile_rows), periodic(ring) {}

    // Appends one system.
    void add_to(Systems<Real> &systems, Trouble trouble) {
        start_plainly();
        switch (trouble) {
        case Trouble::resonant:
            resonate();
            break;
        case Trouble::weak_pivots:
            weaken_pivots();
            break;
        case Trouble::scaled:
            scale();
            break;
        case Trouble::graded:
            grade();
            break;
        default:
            make_singular();
        }
        int array = 0;
        for (const std::vector<Real> *values : {&a, &b, &c, &d}) {
            std::vector<Real> &all = systems.arrays[array++];
            all.insert(all.end(), values->begin(), values->end());
        }
    }

  private:
    int below(int64_t limit) { return int(bits() % uint64_t(limit)); }
    double between(double low, double high) {
        return low + (high - low) * double(bits() >> 11) * 0x1p-53;
    }
    size_t wrap(int64_t i) const { return size_t((i % n + n) % n); }
    int64_t sore_row() { return below(2) ? below(n) : below(n / tile + 1) * tile + below(7) - 3; }

    // Diffusion, perhaps uneven, windy or waving, and dominant by anything from 1 to nothing.
    void start_plainly() {
        const double margin = ldexp(between(1, 2), -below(sizeof(Real) * 5 + 6));
        const double unevenness = below(2) * 0.5, wind = below(4) ? 0 : between(-0.02, 0.02);
        const double waving = below(6) ? 1 : between(-1, 1);
        a = b = c = d = std::vector<Real>(size_t(n), Real(1));
        for (int64_t i = 0; i < n; i++) {
            const double conductance = 1 + unevenness * between(-1, 1);
            c[wrap(i)] = Real(-conductance + wind), a[wrap(i + 1)] = Real(-conductance - wind);
        }
        for (size_t i = 0; i < b.size(); i++)
            b[i] = Real((margin - a[i] - c[i]) * waving);
        if (below(2))
            std::generate(d.begin(), d.end(), [&] { return Real(between(-1, 1)); });
        if (!periodic)
            a.front() = c.back() = 0;
    }

    // What the `count` rows on one side of row k take from its diagonal.
    long double taken_from(int64_t k, int side, int64_t count) const {
        const std::vector<Real> &outward = side > 0 ? c : a, &inward = side > 0 ? a : c;
        long double taken = 0;
        for (int64_t i = k + side * count; i != k; i -= side)
            taken = (long double)outward[wrap(i - side)] * inward[wrap(i)] / (b[wrap(i)] - taken);
        return taken;
    }

    // Each row that is tuned makes up for the rounding of the one before.
    void resonate() {
        int64_t k = sore_row();
        for (int rows = 1 + below(3); rows > 0; rows--, k += 1 + below(200))
            b[wrap(k)] = Real(taken_from(k, -1, n / 2) + taken_from(k, 1, (n - 1) / 2));
        if (sizeof(Real) == sizeof(double))
            b[wrap(k)] *= Real(1 + ldexp(1, -below(53)));
        if (below(4) == 0)
            aim_at([](int64_t) { return 1.0; });
    }

    // Wherever a thread's rows start, some of these are its first pivots.
    void weaken_pivots() {
        const double nearness = ldexp(1, -below(sizeof(Real) * 6));
        const int depth = below(3), vanishing = below(4) ? 0 : below(100);
        for (int64_t k = sore_row(), left = 1 + below(12); left > 0; left--, k += 4 + below(4))
            b[wrap(k)] = Real(taken_from(k, -1, depth) + ldexp(nearness, -vanishing));
    }

    void scale() {
        if (below(2))
            resonate();
        const int row_range = sizeof(Real) == sizeof(float) ? 40 : 300,
                  column_range = 1 + below(20);
        // Near underflow, a residual is lost to it.
        const int lowest = std::numeric_limits<Real>::min_exponent + 4 + below(60);
        const bool sunk = below(3) == 0;
        for (int64_t i = 0; i < n; i++) {
            const int row = sunk ? lowest : below(2 * row_range) - row_range;
            const int column = sunk ? 0 : below(column_range);
            for (Real *entry : {&a[wrap(i)], &b[wrap(i)], &c[wrap(i)], &d[wrap(i)]})
                *entry = ldexp(*entry, row);
            for (Real *entry : {&c[wrap(i - 1)], &b[wrap(i)], &a[wrap(i + 1)]})
                *entry = ldexp(*entry, column);
        }
    }

    // A solution that falls by many decades, by decay or by cancellation.
    void grade() {
        const double peak = double(sore_row()), width = between(2, double(n) / 4 + 2);
        const auto bell = [&](int64_t i) {
            return exp(-std::min(pow((double(i) - peak) / width, 2), 60.0));
        };
        if (below(2))
            return aim_at(bell);
        for (int64_t i = 0; i < n; i++)
            d[wrap(i)] *= Real(bell(i));
    }

    // Small integers, with a null vector of ones and twos, and often a d that does not reveal it.
    void make_singular() {
        std::vector<int> null(size_t(n), 1);
        const int variety = 1 + below(3), signs = below(3);
        for (int &entry : null)
            entry = signs == 0 ? 1 : (1 + below(2)) * (signs == 1 || below(2) ? 1 : -1);
        for (int64_t i = 0; i < n; i++) {
            const size_t row = wrap(i);
            a[row] = Real(periodic || i > 0 ? -2 * (1 + below(variety)) : 0);
            c[row] = Real(periodic || i < n - 1 ? -2 * (1 + below(variety)) : 0);
            b[row] = -(a[row] * Real(null[wrap(i - 1)]) + c[row] * Real(null[wrap(i + 1)])) /
                     Real(null[row]);
        }
        if (const int64_t period = below(4); period > 0)
            aim_at([&](int64_t i) { return double(i % period); });
    }

    template <typename Solution>
    void aim_at(Solution x) {
        for (int64_t i = 0; i < n; i++)
            d[wrap(i)] = Real(a[wrap(i)] * x(int64_t(wrap(i - 1))) + b[wrap(i)] * x(i) +
                              c[wrap(i)] * x(int64_t(wrap(i + 1))));
    }

    std::mt19937_64 bits;
    int64_t n, tile;
    bool periodic;
    std::vector<Real> a, b, c, d;
};

#endif
