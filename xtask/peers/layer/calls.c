/* Repeats one kind of OpenCL call on some threads. Prints the nanoseconds for each call of a thread,
   and the peak memory in KiB. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define OK(call) assert((call) == CL_SUCCESS)
#define HELD 100000

static const char *work;
static long calls;
static cl_device_id device;
static cl_context context;
static pthread_barrier_t ready;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int is(const char *name) { return !strcmp(work, name); }

/* The test driver has no compiler, but has this kernel built in. */
static cl_kernel make_kernel(void) {
    const char *source = "kernel void add_constant(global uint *values, uint amount) { *values += amount; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program || clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS)
        program = clCreateProgramWithBuiltInKernels(context, 1, &device, "add_constant", NULL);
    return clCreateKernel(program, "add_constant", NULL);
}

static void *repeat(void *nanoseconds) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, NULL);
    cl_kernel kernel = is("argument") || is("launch") ? make_kernel() : NULL;
    cl_event event, *held = calloc(HELD, sizeof *held);
    cl_uint number = 1;
    size_t one = 1;
    if (kernel) {
        OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        OK(clSetKernelArg(kernel, 1, sizeof number, &number));
    }
    for (long i = 0; is("held") && i < HELD; i++) held[i] = clCreateUserEvent(context, NULL);

    pthread_barrier_wait(&ready);
    double start = now();
    if (is("query")) {
        for (long i = 0; i < calls; i++) OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, 4, &number, NULL));
    } else if (is("argument")) {
        for (long i = 0; i < calls; i++) OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    } else if (is("retain")) {
        for (long i = 0; i < calls / 2; i++) {
            OK(clRetainMemObject(buffer));
            OK(clReleaseMemObject(buffer));
        }
    } else if (is("buffer")) {
        for (long i = 0; i < calls / 2; i++) OK(clReleaseMemObject(clCreateBuffer(context, 0, 64, NULL, NULL)));
    } else if (is("held")) {
        for (long i = 0; i < calls / 2; i++) {
            OK(clReleaseEvent(held[i % HELD]));
            held[i % HELD] = clCreateUserEvent(context, NULL);
        }
    } else {
        assert(is("launch"));
        for (long i = 0; i < calls / 2; i++) {
            OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &event));
            OK(clReleaseEvent(event));
        }
    }
    *(double *)nanoseconds = (now() - start) / calls;
    return NULL;
}

int main(int argc, char **argv) {
    assert(argc == 4);
    work = argv[1];
    calls = atol(argv[2]);
    int count = atoi(argv[3]);
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    pthread_t threads[count];
    double each[count], sum = 0;
    pthread_barrier_init(&ready, NULL, count);
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, repeat, &each[i]);
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        sum += each[i];
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %ld\n", sum / count, usage.ru_maxrss);
}
