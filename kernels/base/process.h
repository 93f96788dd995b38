/* What forking and unloading do to OpenMP's runtime, which provides for neither. Loading this code keeps the
 * runtime loaded for good, since its idle threads would crash if dlclose took their code away. */
#ifndef SPMV_KERNELS_BASE_PROCESS_H
#define SPMV_KERNELS_BASE_PROCESS_H

#include <stdbool.h>

/* Whether this may be a forked child in which libgomp would wait for threads that stayed with the parent. */
bool process_lost_its_threads(void);

/* Differs between a process and its forked children. */
unsigned process_generation(void);

#endif
