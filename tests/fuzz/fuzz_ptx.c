#include "harness/base/draft.h"
#include "harness/program/edit.h"
#include "harness/program/ptx.h"
#include "tests/fuzz/fuzzing.h"

#include <stdlib.h>
#include <string.h>

static char *with_noise(const char *text) {
    file_content result;
    FILE *out = draft_open(&result, NULL);
    edit_noise(out, &(edit_input){.stage = EDIT_PTX, .text = text, .argument = "1"});
    draft_close(out);
    return result.bytes;
}

static size_t count_of(const char *text, char letter) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == letter;
    return count;
}

/* The edit leaves nothing for a second edit, and adds no guard. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    char *once = with_noise(text), *twice = with_noise(once);
    if (strcmp(once, twice) != 0 || count_of(once, '@') > count_of(text, '@') ||
        (strcmp(once, text) != 0 && !strstr(once, "selp")))
        abort();
    ptx_span symbol;
    for (const char *next = text; ptx_next_entry(&symbol, &next);)
        if (symbol.start + symbol.length > text + strlen(text))
            abort();
    free(text), free(once), free(twice);
    return 0;
}
