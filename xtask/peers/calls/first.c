/* src/bin/first.rs in C, loading the library with dlopen. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>

__attribute__((noinline)) int measured(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library) return 0;
    __typeof__(clGetPlatformIDs) *get_platforms = dlsym(library, "clGetPlatformIDs");
    __typeof__(clGetDeviceIDs) *get_devices = dlsym(library, "clGetDeviceIDs");
    cl_platform_id platform;
    cl_device_id device;
    return get_platforms(1, &platform, NULL) == CL_SUCCESS &&
           get_devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS;
}

int main(void) { return !measured(); }
