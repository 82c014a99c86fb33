/* The CUDA compiler of this machine. */
#ifndef HARNESS_BASE_TOOLKIT_H
#define HARNESS_BASE_TOOLKIT_H

/* The path of $NVCC, or of nvcc on the PATH or in /usr/local/cuda. To be freed; NULL if there is
 * none. nvcc finds the rest of its toolkit from the path that it was called by. */
char *toolkit_find_nvcc(void);

#endif
