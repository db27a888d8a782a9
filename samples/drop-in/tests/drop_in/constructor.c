/* A plugin whose constructor waits for another thread's first clFlush, and the program that loads it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#ifdef PLUGIN
extern cl_command_queue queue;

static void *flush(void *unused) { return printf("%d", clFlush(queue)), unused; }

__attribute__((constructor)) static void start(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, flush, NULL);
    pthread_join(worker, NULL);
}
#else
cl_command_queue queue;

int main(int count, char **words) {
    cl_device_id device;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    queue = clCreateCommandQueue(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), device, 0, NULL);
    return !dlopen(words[1], RTLD_NOW);
}
#endif
