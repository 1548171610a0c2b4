#include "trace/trace-target_arm_pmu.h"
