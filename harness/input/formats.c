#include "harness/input/formats.h"

#include "harness/input/matrix.h"
#include "harness/input/npy.h"
#include "harness/input/paths.h"
#include "harness/input/raw.h"
#include "harness/input/table.h"

#include <string.h>

#define SAVE_AS_NPY "save its arrays as .npy, or as raw binary"

static const struct {
    const char *magic, *advice;
} foreign_formats[] = {
    {"PK\x03\x04", "a zip archive; unzip an .npz into a folder, and save a spreadsheet as CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
    {"\x89HDF", "HDF5 or NetCDF; " SAVE_AS_NPY},
    {"CDF\x01", "NetCDF; " SAVE_AS_NPY},
    {"CDF\x02", "NetCDF; " SAVE_AS_NPY},
    {"CDF\x05", "NetCDF; " SAVE_AS_NPY},
    {"MATLAB 5.0 MAT-file", "a MAT-file; " SAVE_AS_NPY},
    {"MATLAB 7.3 MAT-file", "a MAT-file; " SAVE_AS_NPY},
    {"\x1f\x8b\x08", "compressed; unpack it with gunzip"},
    {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
};

static bool check_is_text(source *s) {
    for (size_t i = 0; i < sizeof foreign_formats / sizeof *foreign_formats; i++)
        if (source_starts_with(s, foreign_formats[i].magic))
            return source_fail(s, 0, "the file is %s", foreign_formats[i].advice);
    if (!source_is_binary(s))
        return true;
    if (s->size >= 0 &&
        !(source_map(s) && raw_check_unmarked(s, false) && raw_check_unmarked(s, true)))
        return false;
    return source_fail(s, 0,
                       "the file is not UTF-8 text or .npy; describe raw binary with "
                       "--raw f32 or --raw f64, and --n");
}

static bool read_sources(input_systems *systems, source *files, int count,
                         const input_request *request) {
    for (int i = 0; i < count; i++) {
        bool is_npy = source_starts_with(&files[i], NPY_MAGIC);
        if (is_npy && request->raw)
            return source_fail(&files[i], 0, "a .npy file describes itself; leave out --raw");
        if (!is_npy && !request->raw && count > 1)
            return source_fail(&files[i], 0,
                               "separate files must be .npy, or binary with --raw; join text "
                               "files into columns with paste");
    }
    if (!request->raw && market_recognise(files))
        return matrix_read(systems, files, request);
    if (request->rhs_path)
        return source_fail(files, 0,
                           "--rhs goes with a Matrix Market file; other formats hold d themselves");
    if (request->raw)
        return raw_read(systems, files, count, request);
    if (source_starts_with(files, NPY_MAGIC))
        return npy_read(systems, files, count, request);
    return check_is_text(files) && table_read(systems, files, request);
}

bool formats_read(input_systems *systems, const input_request *request, failure *why) {
    input_paths found;
    source files[ARRAY_COUNT] = {0};
    bool ok = paths_find(&found, request, why);
    for (int i = 0; ok && i < found.count; i++)
        ok = source_open(&files[i], found.paths[i], why);
    ok = ok && read_sources(systems, files, found.count, request);
    for (int i = 0; i < ARRAY_COUNT; i++)
        source_close(&files[i]);
    paths_clear(&found);
    return ok;
}
