#include "kernels/base/float_mode.h"

bool float_mode_use_default(bool wanted)
{
    static _Thread_local bool in_use;
    static _Thread_local fenv_t hosts;
    if (wanted == in_use)
        return wanted;
    if (wanted)
        fegetenv(&hosts);
    fesetenv(wanted ? FE_DFL_ENV : &hosts);
    in_use = wanted;
    return !wanted;
}
