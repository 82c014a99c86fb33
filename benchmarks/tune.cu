// `tune time` times every tile that libpcr's planners could choose on this card, cold, and writes
// results/CARD/tiles.txt. `tune fit FILE` needs no card: it fits the planners' constants to such a
// file, and writes them as that card's column of kernels/libpcr/tuning.def. `tune` does both.
#include "repeated_batch.cuh"
#include "tune_fit.cuh"

extern "C" {
#include "harness/base/draft.h"
#include "harness/solver/measure/machine.h"
}

namespace {

failure why;

template <typename Real>
void time_tiles(TileTimes &times, const device &gpu) {
    RepeatedBatch<Real> batch(gpu);
    for (TuneCase &one : times.cases) {
        const TunedKernel &kernel = one.kernel;
        if (kernel.element_size != sizeof(Real))
            continue;
        const double weight = 1000.0 / double(kernel.families.size());
        for (const char *family : kernel.families) {
            batch.fill(family, one.shape, kernel.sharing);
            one.ceiling += weight * batch.ceiling_ms(3);
            // One rough time is enough for most tiles, and those near the best get more.
            std::vector<double> rough;
            for (const TimedTile &tile : one.tiles)
                rough.push_back(batch.solve_ms(kernel.method, 1, &tile.plan));
            const bool is_brief = times.card.caches(one.shape, kernel.element_size);
            const double near =
                *std::min_element(rough.begin(), rough.end()) * (is_brief ? 1.3 : 1.04);
            for (size_t i = 0; i < rough.size(); i++)
                one.tiles[i].microseconds +=
                    weight * (rough[i] < near ? batch.solve_ms(kernel.method, 3, &one.tiles[i].plan)
                                              : rough[i]);
        }
    }
}

std::string time_all() {
    device gpu;
    setenv("CUDA_MODULE_LOADING", "EAGER", 1); // or a kernel's first time would include its loading
    require(device_open_gpu(&gpu, &why), why.message);
    char name[64];
    machine_short_name(name, sizeof name, &gpu);
    const std::string folder = std::string("results/") + name;
    require(replace_prepare_folder(folder.c_str(), &why), why.message);
    TileTimes times = {};
    require_cuda(times.card.read());
    times.cases = tune_cases(times.card);
    time_tiles<float>(times, gpu);
    time_tiles<double>(times, gpu);
    std::string path = folder + "/tiles.txt";
    require(times.write(path), "the times could not be written");
    printf("Wrote %s\n", path.c_str());
    return path;
}

void print_value(FILE *out, double constant) {
    (void)fprintf(out, ", %.3g", constant);
}
void print_value(FILE *out, const pcr::Effort &e) {
    (void)fprintf(out, ", {%.3g, %.3g, %.3g, %.3g}", e.row, e.thread, e.level, e.lone_block);
}
void print_value(FILE *out, pcr::CardKey card) {
    (void)fprintf(out, ", {%d, %d}", card.multiprocessors, card.cache_bytes);
}

void write_table(const pcr::Tunings &table) {
    file_content file;
    FILE *out = draft_open(&file, "tuning.def");
    (void)fputs("// Written by `make tune`, with a column for each card. Any other card takes the "
                "first.\n",
                out);
    const auto print_line = [&](const char *start, auto member) {
        (void)fputs(start, out);
        for (int column = 0; column < table.count; column++)
            print_value(out, table.each[column].*member);
        (void)fputs(")\n", out);
    };
#define TUNED(type, name, ...) print_line("TUNED(" #type ", " #name, &pcr::Tuning::name);
#include "tuning.def"
#undef TUNED
    draft_close(out);
    require(replace_files("kernels/libpcr", &file, 1, &why), why.message);
    free(file.bytes);
}

void fit(const std::string &path) {
    TileTimes times = {};
    require(times.read(path), "that file does not hold the times of the present planners' tiles");
    const double before = times.regret();
    pcr::Tunings table;
    const pcr::CardKey card = {times.card.multiprocessors, times.card.cache_bytes};
    const pcr::CardKey found = times.card.tuning->card;
    const bool is_tuned =
        found.multiprocessors == card.multiprocessors && found.cache_bytes == card.cache_bytes;
    const int column = is_tuned ? int(times.card.tuning - pcr::tunings.each) : table.count;
    require(column < table.most, "the table has no room for another card");
    table.each[column] = fitted_tuning(times, table.each[0]);
    table.each[column].card = card, table.count = std::max(table.count, column + 1);
    times.card.tuning = &table.each[column];
    const double after = times.regret();
    printf("Over %zu shapes, the chosen tile takes %.1f%% longer than the best with the present "
           "constants, and %.1f%% with the fitted ones.\n",
           times.cases.size(), 100 * before, 100 * after);
    if (after < before)
        write_table(table), puts("Wrote kernels/libpcr/tuning.def; run make to use it.");
}

} // namespace

int main(int argc, char **argv) try {
    const bool only_times = argc == 2 && strcmp(argv[1], "time") == 0;
    const bool only_fits = argc == 3 && strcmp(argv[1], "fit") == 0;
    require(argc == 1 || only_times || only_fits, "usage: tune [time | fit FILE]");
    const std::string path = only_fits ? argv[2] : time_all();
    if (!only_times)
        fit(path);
} catch (const std::exception &error) {
    require(false, error.what());
}
