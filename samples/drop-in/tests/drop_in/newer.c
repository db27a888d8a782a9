/* Calls two functions that are newer than OpenCL 1.2, and prints the status of each.
 * With OPENS defined as a library's name, it opens that library in place of linking to one. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef OPENS
#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))
#else
#define CALL(function) function
#endif

int main(void) {
#ifdef OPENS
    void *library = dlopen(OPENS, RTLD_LAZY);
    if (!library) return puts(dlerror()), 0;
#endif
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    if (CALL(clGetPlatformIDs)(1, &platform, NULL)) return 1;
    if (CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);

    cl_command_queue queue = CALL(clCreateCommandQueueWithProperties)(context, device, NULL, &status);
    printf("queue %d, finish %d, ", status, CALL(clFinish)(queue));
    CALL(clCreatePipe)(context, CL_MEM_READ_WRITE, 4, 4, NULL, &status);
    printf("pipe %d\n", status);
    return 0;
}
