/* Someone else's code, which runs a parallel region as it is loaded. */
static _Atomic int members;

__attribute__((constructor)) static void use_openmp(void)
{
#pragma omp parallel num_threads(4)
    members++;
}
