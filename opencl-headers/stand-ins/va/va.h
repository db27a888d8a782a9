/* The VA-API types that OpenCL names. */
#pragma once

typedef void *VADisplay;
typedef unsigned int VASurfaceID;
typedef void VAImageFormat;
