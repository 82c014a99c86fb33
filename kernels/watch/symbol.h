/* The part of a symbol that is the same in all builds of a program. */
#ifndef KERNELS_WATCH_SYMBOL_H
#define KERNELS_WATCH_SYMBOL_H

#include "kernels/watch/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under -rdc, nvcc puts a module's id before a static symbol, and each build has another:
 * __nv_static_34__1d09c813_7_main_cu_163fd85e_25965__Z4stepPf. Only the file's name in it lasts. */
static inline const char *symbol_past_module(const char **file, int *file_length,
                                             const char *symbol) {
    static const char prefix[] = "__nv_static_";
    if (strncmp(symbol, prefix, strlen(prefix)) != 0)
        return symbol;
    char *id, *name;
    const size_t id_length = strtoul(symbol + strlen(prefix), &id, 10),
                 path_hash = strlen("__1d09c813_");
    if (id_length < path_hash || id_length > strlen(id) || strlen(id + id_length) < 2)
        return symbol;
    const size_t name_length = strtoul(id + path_hash, &name, 10);
    *file = name + (*name == '_'), *file_length = (int)strnlen(*file, name_length);
    return id + id_length + 2;
}

/* In a namespace, a static variable also has the module's id among its mangled scopes. */
static inline void symbol_lasting_name(char name[WATCH_NAME_BYTES], const char *symbol) {
    int file_length = 0, used = 0;
    const char *file = "", *at = symbol_past_module(&file, &file_length, symbol);
    while (*at && used < WATCH_NAME_BYTES - 1) {
        char *scope;
        const size_t length = strtoul(at, &scope, 10);
        if (length > 0 &&
            (strstr(scope, "_INTERNAL_") == scope || strstr(scope, "_GLOBAL__N_") == scope))
            at = scope + strnlen(scope, length);
        else
            name[used++] = *at++;
    }
    (void)snprintf(name + used, (size_t)(WATCH_NAME_BYTES - used), "%s%.*s",
                   file_length ? " in " : "", file_length, file);
}

#endif
