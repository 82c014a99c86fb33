#include "harness/base/toolkit.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *toolkit_find_nvcc(void) {
    const char *named = getenv("NVCC"), *name = named && *named ? named : "nvcc";
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? text_of("%s", name) : NULL;
    char *folders = text_of("%s:/usr/local/cuda/bin", text_or(getenv("PATH"), "")), *path = NULL;
    bool found = false;
    for (char *rest = folders; rest && !found; found = access(path, X_OK) == 0)
        text_set(&path, "%s/%s", strsep(&rest, ":"), name);
    free(folders);
    if (found)
        return path;
    free(path);
    return NULL;
}
