// libpcr at every n from 1 to 1,100 and a sample above: checked against MPFR inside guard zones,
// then timed cold on 2^24 rows. Then the kinds of sweep_kinds.cuh. Writes results/CARD/sweep, and
// its plot to the folder given; `sweep --kinds STEP` measures only the kinds, at every STEPth n.
#include "commit.h"
#include "sweep_kinds.cuh"
#include "tests/library/library_run.cuh"
#include "wall_clock.cuh"

#include <string>

extern "C" {
#include "harness/answer/plot/plots.h"
#include "harness/answer/report/report.h"
#include "harness/base/replace.h"
#include "harness/solver/measure/machine.h"
}

namespace {

constexpr int64_t last_of_every = 1100;
constexpr const char *variant_names[] = {"hybrid-precise", "accurate"};
constexpr pcr_method methods[] = {PCR_HYBRID, PCR_ACCURATE};

failure why;
void require_done(bool done) {
    require(done, why.message);
}

std::vector<int64_t> sizes() {
    std::vector<int64_t> all = {2048, 4096};
    for (int64_t n = 1; n <= 1 << 20; n += n < last_of_every ? 1 : n < 10000 ? 61 : n / 2 + 1)
        all.push_back(n);
    std::sort(all.begin(), all.end());
    return all;
}

int64_t distinct_systems(int64_t n) {
    return n > 10000 ? 1 : 3;
}

// A few systems, repeated until they fill several blocks, contiguous and interleaved.
template <typename Real>
void check(Accuracy (&accuracies)[2], int64_t n) {
    const auto systems = Systems<Real>::of_family("dominant", n, distinct_systems(n));
    const Truth truth(systems);
    const int64_t batch = n > 10000 ? 2 : 5 + 4000 / n;
    for (int k = 0; k < 2; k++)
        for (const pcr_shape &shape :
             {pcr_contiguous(n, batch, n), pcr_interleaved(n, batch, batch)})
            accuracies[k].add(run_library(methods[k], systems, shape), truth);
}

void record(result_row *row, const pcrbench_job &job, const Accuracy &accuracy, const timing &own,
            const timing &ceiling) {
    const bool is_float = job.element_size == sizeof(float);
    const bool right = accuracy.flagged == 0 && accuracy.forward < (is_float ? 1e-6 : 2e-15);
    text_set(&row->precision, is_float ? "f32" : "f64");
    text_set(&row->family, "dominant");
    text_set(&row->layout, "contiguous");
    text_set(&row->device, "gpu");
    text_set(&row->study, "sweep");
    row_set_status(row, right ? STATUS_OK : STATUS_WRONG, right ? "ok" : "disagrees with MPFR");
    row->purpose = PURPOSE_SWEEP, row->n = job.n, row->batch = row->timed_batch = job.batch;
    row->systems_checked = distinct_systems(job.n);
    row->problem = 2 * job.n + !is_float;
    row->time_ms = own.cold.median, row->ceiling_ms = ceiling.cold.median;
    row->time_low_ms = own.cold.low, row->time_high_ms = own.cold.high;
    row->forward_error = accuracy.forward, row->rounded_fraction = accuracy.rounded_fraction();
}

// Any stretch of a dominant system is one too, so a single upload serves every n.
template <typename Real>
void sweep(results *r, clock_record *clocks, const device &gpu, const solver (&solvers)[2]) {
    const precision kind = sizeof(Real) == sizeof(float) ? PRECISION_F32 : PRECISION_F64;
    const family_request request = {"dominant", 1, batch_rows, kind, true, false, 1, 1, NAN};
    const solver *const both[] = {&solvers[0], &solvers[1]};
    const timing_plan plan = {TIMING_COLD, 0, 0};
    problem pool;
    stage staged;
    require_done(family_generate(&pool, &request, &why));
    require_done(stage_init(&staged, &gpu, &pool, LAYOUT_CONTIGUOUS, false, &why));
    for (int64_t n : sizes()) {
        pcrbench_job &job = staged.job;
        job.n = job.system_stride = n, job.batch = job.group_size = batch_rows / n,
        job.periodic = 0;
        Accuracy accuracies[2];
        check<Real>(accuracies, n);
        timing timings[3];
        require_done(stage_admit(&staged, both[0], &why) && stage_admit(&staged, both[1], &why));
        require_done(
            timing_run(timings, n % 100 == 0 ? clocks : nullptr, &staged, both, 2, &plan, &why));
        for (int k = 0; k < 2; k++) {
            result_row *row = results_add_row(r);
            row_set_variant(row, &solvers[k].variant);
            record(row, job, accuracies[k], timings[k], timings[2]);
        }
    }
    stage_clear(&staged);
    problem_clear(&pool);
}

} // namespace

int main(int argc, char **argv) {
    const bool only_kinds = argc == 3 && strcmp(argv[1], "--kinds") == 0;
    const int step = only_kinds ? int(strtol(argv[2], nullptr, 10)) : 1;
    require((argc == 2 || only_kinds) && step > 0, "usage: sweep PLOT_FOLDER | --kinds STEP");
    device gpu;
    solver solvers[2];
    require_done(device_open_gpu(&gpu, &why));
    char card[64];
    machine_short_name(card, sizeof card, &gpu);
    const std::string folder = std::string("results/") + card + "/sweep";
    require_done(replace_prepare_folder(folder.c_str(), &why));
    const bool kinds_right = report_kinds(gpu, folder.c_str(), step);
    if (only_kinds)
        return !kinds_right;

    for (int k = 0; k < 2; k++)
        require_done(solver_load(&solvers[k], variant_find(variant_names[k]), &gpu, &why));
    results r;
    clock_record clocks = {};
    results_init(&r);
    r.seconds = seconds_for([&] {
        sweep<float>(&r, &clocks, gpu, solvers);
        sweep<double>(&r, &clocks, gpu, solvers);
    });
    machine_record(&r, &gpu, &clocks);
    text_set(&r.version, "%s", PCR_VERSION);
    text_set(&r.commit, "%s", PCRBENCH_COMMIT);
    text_set(&r.command, "make sweep");
    text_set(&r.suite, "sweep");
    require_done(report_write_folder(&r, folder.c_str(), &why));
    report_print(stdout, &r, REPORT_WHOLE);
    if (!plots_draw(&r, argv[1], &why))
        (void)fprintf(stderr, "%s\n", why.message);
    return !kinds_right || std::any_of(r.rows, r.rows + r.row_count, [](const result_row &row) {
        return row.status_code != STATUS_OK;
    });
}
