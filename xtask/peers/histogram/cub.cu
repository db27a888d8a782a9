// Times CUB's DeviceHistogram, and a kernel that only reads: cub TYPE KIND-BINS...
// It reads the files of make_inputs.py from the current folder.
// Prints `EDGES PEER MILLISECONDS` for each, and `EDGES checksum NUMBER` for the exact counts.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <fstream>
#include <map>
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

// Only for format 1.0, in this machine's byte order.
template <typename T> static std::vector<T> load(const std::string &path)
{
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    file.exceptions(std::ios::failbit);
    size_t size = file.tellg();
    uint16_t header = 0;
    file.seekg(8).read(reinterpret_cast<char *>(&header), 2);
    std::vector<T> values((size - 10 - header) / sizeof(T));
    file.seekg(10 + header).read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T));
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

__global__ void read_all(const uint4 *values, size_t vectors, unsigned *sink)
{
    unsigned sum = 0;
#pragma unroll 4
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < vectors; i += gridDim.x * blockDim.x) {
        uint4 vector = values[i];
        sum += vector.x + vector.y + vector.z + vector.w;
    }
    // Seldom true, but the compiler has to keep the loads.
    if (sum == 0x12345677)
        *sink = sum;
}

// The best of several launch sizes.
static float read_ms(const void *values, size_t bytes)
{
    int units = 0;
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    thrust::device_vector<unsigned> sink(1);
    auto vectors = reinterpret_cast<const uint4 *>(values);
    float best = INFINITY;
    for (int blocks : {4, 16, 64, 256})
        best = std::min(best, median_ms([&] { read_all<<<units * blocks, 512>>>(vectors, bytes / 16, sink.data().get()); }));
    return best;
}

// `Stored` is the type of the edges in their file, and `Level` the one that CUB gets.
template <typename Value, typename Stored, typename Level> static void measure(int argc, char **argv)
{
    thrust::device_vector<Value> device_values = load<Value>("values.npy");
    const Value *values = device_values.data().get();
    int length = device_values.size();
    float read = read_ms(values, length * sizeof(Value));

    for (int i = 2; i < argc; i++) {
        std::string name = argv[i];
        std::vector<Stored> stored = load<Stored>(name + ".npy");
        std::vector<Level> edges(stored.begin(), stored.end());
        thrust::device_vector<Level> device_edges = edges;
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

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)(int, char **)> types = {
        {"uint8", measure<uint8_t, int64_t, int>},   {"uint16", measure<uint16_t, int64_t, int>},
        {"int32", measure<int32_t, int64_t, int>},   {"int64", measure<int64_t, int64_t, int64_t>},
        {"float32", measure<float, float, float>},   {"float64", measure<double, double, double>},
    };
    types.at(argv[1])(argc, argv);
}
