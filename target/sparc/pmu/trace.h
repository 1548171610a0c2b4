#include "trace/trace-target_sparc_pmu.h"
