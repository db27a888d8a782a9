/* The VA-API types that OpenCL names. */
#pragma once

#include <stdint.h>

typedef uint32_t VASurfaceID;
typedef void VAImageFormat;
