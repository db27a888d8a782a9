/* Everything that the bindings cover, at CL_TARGET_OPENCL_VERSION. */

/* Headers from before OpenCL 3.1 reset a target of 310 to 300. */
#if CL_TARGET_OPENCL_VERSION >= 310
#define OPENCL_SYS_TARGETS_3_1
#endif

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_3_0_APIS

#include <CL/cl.h>

/* The bindings show Direct3D on every target. cl.h has settled the calling convention by now. */
#ifndef _WIN32
#define _WIN32
#endif

#include <CL/cl_d3d10.h>
#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
#include <CL/cl_va_api_media_sharing_intel.h>

#include "supplement.h"
