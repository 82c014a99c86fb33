/* The folder of the running program, which also holds gpu/, cpu/ and plots/. */
#ifndef HARNESS_BASE_HOME_H
#define HARNESS_BASE_HOME_H

/* HOME/relative, to be freed. $PCRBENCH_HOME names another folder. */
char *home_path(const char *relative);

#endif
