// Each method on each kind of problem, at every n from 32 to 512: its median share of the ceiling,
// cold on 2^24 rows, and its weakest.
#ifndef BENCHMARKS_SWEEP_KINDS_CUH
#define BENCHMARKS_SWEEP_KINDS_CUH

#include "commit.h"
#include "repeated_batch.cuh"

#include <map>

extern "C" {
#include "harness/answer/report/page.h"
#include "harness/base/draft.h"
}

struct Kind {
    const char *name, *family;
    Sharing sharing;
    std::vector<pcr_method> methods;
};

struct Shares {
    std::vector<double> all;
    double weakest = INFINITY;
    int64_t weakest_n = 0;
};

inline const std::vector<Kind> &kinds() {
    const std::vector<pcr_method> two = {PCR_HYBRID, PCR_ACCURATE};
    const std::vector<pcr_method> three = {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING};
    static const std::vector<Kind> all = {
        {"dominant", "dominant", Sharing::none, two},
        {"compact", "compact", Sharing::none, three},
        {"random", "random", Sharing::none, three},
        {"dorr", "dorr", Sharing::none, three},
        {"clement, even n", "clement", Sharing::none, {PCR_PIVOTING}},
        {"adi, one matrix", "adi", Sharing::matrix, two},
        {"compact, one matrix", "compact", Sharing::matrix, two},
        {"poisson, shifts", "poisson", Sharing::shifts, two}};
    return all;
}

template <typename Real>
void add_kind(table *t, RepeatedBatch<Real> &batch, const Kind &kind, Layout layout, int step) {
    constexpr const char *layout_names[] = {"contiguous", "interleaved", "interleaved, any count"};
    std::map<pcr_method, Shares> shares;
    // Clement's matrix is singular for odd n, and its solutions soon pass the range of floats.
    const bool clement = strcmp(kind.family, "clement") == 0;
    for (int64_t n = 32; n <= (clement && sizeof(Real) == 4 ? 240 : 512);
         n += clement && step % 2 ? 2 * step : step) {
        batch.fill(kind.family, n, layout, kind.sharing);
        for (pcr_method method : kind.methods) {
            Shares &own = shares[method];
            double share = batch.share_of_ceiling(method, 1);
            // The least of many rough figures would be the unluckiest, so that one is taken again.
            if (share < own.weakest && (share = batch.share_of_ceiling(method, 7)) < own.weakest)
                own.weakest = share, own.weakest_n = n;
            own.all.push_back(share);
            batch.check_answers(method);
        }
    }
    table_row(t, kind.name);
    table_cell(t, layout_names[int(layout)]);
    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING}) {
        Shares &own = shares[method];
        std::sort(own.all.begin(), own.all.end());
        char cell[64] = "-";
        if (!own.all.empty())
            (void)snprintf(cell, sizeof cell, "%.0f%%, %.0f%% at %ld",
                           100 * own.all[own.all.size() / 2], 100 * own.weakest, own.weakest_n);
        table_cell(t, cell);
    }
}

// Returns how many answers were wrong or flagged.
template <typename Real>
int add_kinds(const page *p, const device &gpu, int step) {
    RepeatedBatch<Real> batch(gpu);
    table t;
    table_init(&t, sizeof(Real) == sizeof(float) ? "f32|<layout|hybrid|accurate|pivoting"
                                                 : "f64|<layout|hybrid|accurate|pivoting");
    for (const Kind &kind : kinds())
        for (Layout layout : {Layout::contiguous, Layout::interleaved, Layout::ragged})
            add_kind(&t, batch, kind, layout, step);
    table_finish(&t, p);
    return batch.wrong;
}

// Returns whether every answer was right.
inline bool report_kinds(const device &gpu, const char *folder, int step) {
    file_content report;
    const page p = {draft_open(&report, "kinds.md"), true, false};
    page_heading(&p, "libpcr on each kind of problem: %s", gpu.card.name);
    page_paragraph(
        &p,
        "Each cell is the median share of the ceiling over n from 32 to 512 in steps of %d, and "
        "then the weakest and its n, cold on 2^24 rows. Interleaved batches are a "
        "multiple of 32 systems unless it says any count. In float, clement stops at 240. "
        "Commit %s.",
        step, PCRBENCH_COMMIT);
    int wrong = add_kinds<float>(&p, gpu, step);
    wrong += add_kinds<double>(&p, gpu, step);
    page_paragraph(&p,
                   "The last system of every batch was checked, and %d had a large residual or "
                   "were wrongly flagged.",
                   wrong);
    page_command(&p, "make benchmarks && PCRBENCH_HOME=build build/benchmarks/sweep.gpu --kinds %d",
                 step);
    draft_close(p.out);
    failure why;
    require(replace_files(folder, &report, 1, &why), why.message);
    free(report.bytes);
    printf("Wrote %s/kinds.md\n", folder);
    return wrong == 0;
}

#endif
