#include "harness/report/draft.h"

#include "harness/results/text.h"

FILE *draft_open(file_content *content, const char *name) {
    *content = (file_content){.name = name};
    return allocated(open_memstream(&content->bytes, &content->size));
}

/* Printing into memory fails only for want of it. */
void draft_close(FILE *draft) {
    bool complete = !ferror(draft);
    if (fclose(draft) != 0 || !complete)
        allocated(NULL);
}
