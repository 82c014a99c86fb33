/* Launches each symbol once, and prints the number that the watcher gives that launch. The plan has
 * the kernel of the first. */
#include "kernels/watch/watch.h"

struct watch_state watch;

/* A kernel with no slots, in a run with no noise, needs none of these. */
#define UNUSED(name) __asm__(".globl " #name "\n" #name ":")
UNUSED(cuFuncGetName);
UNUSED(cuKernelGetName);
UNUSED(cuFuncGetParamInfo);
UNUSED(cuKernelGetParamInfo);
UNUSED(cuFuncGetModule);
UNUSED(cuKernelGetFunction);
UNUSED(cuModuleGetGlobal_v2);
UNUSED(job_log);

int main(int count, char **words) {
    watch.plan = &(watch_plan){.kernel_count = 1};
    watch.kernels = &(watch_kernel){hash_text(0, watch_kernel_name(words[1]))};
    for (int i = 1; i < count; i++)
        printf("%ld ", ++kernel_call_of(NULL, words[i], NULL, NULL).kernel->launches);
}
