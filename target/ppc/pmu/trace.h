#include "trace/trace-target_ppc_pmu.h"
