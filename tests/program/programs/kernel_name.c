/* Prints the name by which the watcher knows a kernel's symbol. */
#include "kernels/watch/watch.h"

int main(int count, char **words) {
    return count < 2 || printf("%s", watch_kernel_name(words[1])) < 0;
}
