#include "harness/base/home.h"

#include "harness/base/text.h"

#include <libgen.h>
#include <stdlib.h>

char *home_path(const char *relative) {
    char *program = realpath("/proc/self/exe", NULL);
    const char *home = getenv("PCRBENCH_HOME");
    char *path = text_of("%s/%s", home ? home : dirname(program), relative);
    free(program);
    return path;
}
