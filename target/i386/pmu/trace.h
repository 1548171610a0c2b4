#include "trace/trace-target_i386_pmu.h"
