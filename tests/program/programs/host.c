/* A Kahan sum, which gcc's fast math spoils. Under fast math, the argument names a further fault.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
    volatile float terms[] = {0x1p24f, 1, 1};
    float sum = 0, lost = 0;
    for (int i = 0; i < 3; i++) {
        float term = terms[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    const char *fault = argc > 1 ? argv[1] : "";
#ifdef __FAST_MATH__
    if (strcmp(fault, "crash") == 0)
        abort();
    if (strcmp(fault, "hang") == 0)
        pause();
    if (strcmp(fault, "silent") == 0)
        return 0;
#endif
    printf("process %d took %ld us\nsum = %.9e\n", getpid(), (long)clock(), sum);
    float small = 1e-9f * (sum - 0x1p24f);
    FILE *file = fopen("small.bin", "wb");
    return !file || fwrite(&small, sizeof small, 1, file) != 1;
}
