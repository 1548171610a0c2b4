#include "trace/trace-target_riscv_pmu.h"
