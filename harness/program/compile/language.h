/* The language of a source file, as compilers tell it: by the ending of its name. */
#ifndef HARNESS_PROGRAM_COMPILE_LANGUAGE_H
#define HARNESS_PROGRAM_COMPILE_LANGUAGE_H

#define C_ENDINGS "c|cc|cpp|cxx|c[+][+]"
#define FORTRAN_ENDINGS "cuf|f|for|fpp|ftn|f77|f90|f95|f03|f08"
#define CUDA_ENDINGS "cu"
#define SOURCE_ENDINGS C_ENDINGS "|" FORTRAN_ENDINGS "|" CUDA_ENDINGS

typedef enum { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_FORTRAN, LANGUAGE_CUDA, LANGUAGES } language;

language language_of(const char *path);

#endif
