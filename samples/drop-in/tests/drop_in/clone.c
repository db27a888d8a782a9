/* Opens the loader, clones a kernel, and prints the status and the clone's name. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

int main(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY);
    const char *source = "kernel void nothing() {}";
    char name[16] = "";
    cl_int status;
    cl_context context = CALL(clCreateContextFromType)(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    CALL(clBuildProgram)(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel clone = CALL(clCloneKernel)(CALL(clCreateKernel)(program, "nothing", NULL), &status);
    CALL(clGetKernelInfo)(clone, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    printf("%d %s", status, name);
}
