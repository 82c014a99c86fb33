#include "harness/base/interrupt.h"

#include "harness/base/process.h"
#include "harness/base/scratch.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* A signal mask would not do: any of OpenMP's or CUDA's threads may take the signal. */
static atomic_int deferrals, pending;

static void end_by(int number) {
    process_end_all();
    scratch_remove();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    pending = number;
    if (deferrals == 0)
        end_by(number);
}

void interrupt_watch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        /* nohup leaves a signal ignored, and so it stays. */
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

void interrupt_defer(void) {
    deferrals++;
    interrupt_watch();
}

void interrupt_allow(void) {
    if (--deferrals == 0 && pending)
        end_by(pending);
}

bool interrupt_is_pending(void) {
    return pending != 0;
}
