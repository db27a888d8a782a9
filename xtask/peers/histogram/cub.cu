// Times CUB's DeviceHistogram, and a kernel that only reads: cub FOLDER KIND-BINS...
// Prints `EDGES PEER MILLISECONDS` for each, and `EDGES checksum NUMBER` for the exact counts.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <fstream>
#include <string>
#include <thrust/device_vector.h>
#include <vector>

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

// Only for the files of make_inputs.py: format 1.0, this machine's float32.
static std::vector<float> load(const std::string &path)
{
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    file.exceptions(std::ios::failbit);
    size_t size = file.tellg();
    uint16_t header = 0;
    file.seekg(8).read(reinterpret_cast<char *>(&header), 2);
    std::vector<float> values((size - 10 - header) / sizeof(float));
    file.seekg(10 + header).read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(float));
    return values;
}

template <typename Launch> static float median_ms(Launch launch)
{
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    std::vector<float> times(7);
    for (float &time : times) {
        check(cudaEventRecord(start));
        launch();
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaGetLastError());
        check(cudaEventElapsedTime(&time, start, end));
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

// CUB's calls first give the size of their scratch memory, whose allocation is not timed.
template <typename Call> static float cub_ms(Call call)
{
    size_t bytes = 0;
    check(call(nullptr, bytes));
    thrust::device_vector<char> scratch(bytes + 1);
    return median_ms([&] { check(call(scratch.data().get(), bytes)); });
}

__global__ void read_all(const float4 *values, size_t vectors, float *sink)
{
    float sum = 0;
#pragma unroll 4
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors; i += gridDim.x * blockDim.x) {
        float4 vector = values[i];
        sum += vector.x + vector.y + vector.z + vector.w;
    }
    // Seldom true, but the compiler has to keep the loads.
    if (sum == 1.2345e-30f)
        *sink = sum;
}

// The best of several launch sizes.
static float read_ms(const float *values, size_t length)
{
    int units = 0;
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    thrust::device_vector<float> sink(1);
    auto vectors = reinterpret_cast<const float4 *>(values);
    float best = INFINITY;
    for (int blocks : {4, 16, 64, 256})
        best = std::min(best, median_ms([&] { read_all<<<units * blocks, 512>>>(vectors, length / 4, sink.data().get()); }));
    return best;
}

int main(int argc, char **argv)
{
    std::string folder = argv[1];
    thrust::device_vector<float> device_values = load(folder + "/values.npy");
    const float *values = device_values.data().get();
    int length = device_values.size();
    float read = read_ms(values, length);

    for (int i = 2; i < argc; i++) {
        std::string name = argv[i];
        std::vector<float> edges = load(folder + "/" + name + ".npy");
        thrust::device_vector<float> device_edges = edges;
        int levels = edges.size();
        thrust::device_vector<unsigned> device_counts(levels - 1);
        unsigned *counts = device_counts.data().get();

        std::printf("%s read %f\n", argv[i], read);
        if (name.rfind("even", 0) == 0)
            std::printf("%s CUB-Even %f\n", argv[i], cub_ms([&](void *scratch, size_t &bytes) {
                return cub::DeviceHistogram::HistogramEven(scratch, bytes, values, counts, levels, edges.front(), edges.back(), length);
            }));
        // Last, because only this call's counts are exact.
        std::printf("%s CUB-Range %f\n", argv[i], cub_ms([&](void *scratch, size_t &bytes) {
            return cub::DeviceHistogram::HistogramRange(scratch, bytes, values, counts, levels, device_edges.data().get(), length);
        }));

        std::vector<unsigned> host_counts(levels - 1);
        thrust::copy(device_counts.begin(), device_counts.end(), host_counts.begin());
        unsigned long long checksum = 0, weight = 0;
        for (unsigned count : host_counts) {
            weight++;
            checksum += count * weight * weight;
        }
        std::printf("%s checksum %llu\n", argv[i], checksum);
    }
}
