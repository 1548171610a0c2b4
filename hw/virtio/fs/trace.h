#include "trace/trace-hw_virtio_fs.h"
