// The trace in programs of several files, and compiled out.
#include <string>

#include "tests/support/device_copy.cuh"

namespace {

void assert_ran(command_result result) {
    if (result.status != 0)
        fail_msg("exit status %d:\n%s", result.status, result.err);
}

void skip_without_nvcc() {
    if (run_command("command -v nvcc").status != 0)
        skip();
}

// The program calls a part in a second file, one compiled out, and one in a shared library.
void one_trace_covers_files_and_libraries(void **) {
    skip_without_device();
#ifdef PCR_EMULATED
    const char *compile = "c++ -fPIC -fvisibility=hidden -Ikernels/emulator -x c++", *link = "c++";
    const char *runtime = "kernels/emulator/emulated_threads.cpp -fPIC -fvisibility=hidden";
#else
    skip_without_nvcc();
    const char *compile = "nvcc -arch=native -Xcompiler -fPIC,-fvisibility=hidden";
    const char *link = "nvcc -arch=native", *runtime = "";
#endif
    const char *folder = scratch_path("");
    assert_ran(run_command(
        "to=%s; part() { %s -std=c++17 -I. -Ikernels/trace -c tests/trace/traced_part.cu "
        "-o $to/$1.o -DPART=\"$@\"; }\n"
        "part first -DNEXT=second -DWITH_MAIN & part second -DNEXT=off &\n"
        "part off -DNEXT=library -DPCR_TRACE_OFF & part library & wait\n"
        "link() { %s -std=c++17 %s \"$@\"; }\n"
        "link -shared $to/library.o -o $to/library.so &&\n"
        "link $to/first.o $to/second.o $to/off.o $to/library.so -o $to/program",
        folder, compile, link, runtime));
    const command_result result = run_command("%s/program | sed 's/ block.*line [0-9]*//'", folder);
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, "launch 0 first: 1\nlaunch 1 second: 1\nlaunch 2 library: 1\n");
}

// Both sources have one path, since nvcc puts a hash of it into the names of static functions.
std::string ptx_of(const char *edit, const char *flags) {
    const char *source = scratch_path("part.cu"), *ptx = scratch_path("part.ptx");
    assert_ran(run_command("sed '%s' tests/trace/traced_part.cu > %s && nvcc -std=c++17 -I. "
                           "-Ikernels/trace -Werror all-warnings %s -ptx %s -o %s",
                           edit, source, flags, source, ptx));
    return file_text(ptx);
}

// This needs no GPU, so it runs once, with the emulated tests.
[[maybe_unused]] void compiled_out_it_leaves_the_ptx_unchanged(void **) {
    skip_without_nvcc();
    const std::string untraced = ptx_of("/PCR_TRACE\\|pcr_trace/d", "");
    assert_contains(untraced.c_str(), ".entry");
    assert_string_equal(ptx_of("", "-DPCR_TRACE_OFF -include pcr_trace.cuh").c_str(),
                        untraced.c_str());
    assert_contains(ptx_of("", "").c_str(), "%gridid");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(one_trace_covers_files_and_libraries),
#ifdef PCR_EMULATED
        cmocka_unit_test(compiled_out_it_leaves_the_ptx_unchanged),
#endif
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
