/* src/bin/repeat.rs in C, linked to the loader, on one platform and one thread. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;

static inline void repeat(const char *call, long count) {
    if (!strcmp(call, "clRetainDevice")) {
        while (count--) assert(clRetainDevice(device) == CL_SUCCESS);
    } else {
        assert(!strcmp(call, "clGetDeviceInfo"));
        while (count--) {
            cl_uint units = 0;
            cl_int status = clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &units, NULL);
            assert(status == CL_SUCCESS && units > 0);
        }
    }
}

__attribute__((noinline)) void measured(const char *call, long count) { repeat(call, count); }

int main(int argc, char **argv) {
    cl_platform_id platform;
    assert(argc == 4 && clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
    assert(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    repeat(argv[1], 1);
    measured(argv[1], atol(argv[2]));
}
