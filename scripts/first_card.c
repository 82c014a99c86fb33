/* Prints the architecture of CUDA's device 0. Fails if the driver is absent or shows no card. */
#include <dlfcn.h>
#include <stdio.h>

/* From cuda.h, which need not be installed. */
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

int main(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return 1;
    int (*start)(unsigned) = dlsym(driver, "cuInit");
    int (*device_at)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    int card = 0, major = 0, minor = 0;
    if (start(0) || device_at(&card, 0) || attribute(&major, CAPABILITY_MAJOR, card) ||
        attribute(&minor, CAPABILITY_MINOR, card))
        return 1;
    return printf("sm_%d%d\n", major, minor) < 0;
}
