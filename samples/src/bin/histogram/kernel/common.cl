// OpenCL C 1.1. docs/histogram.md explains the design; plan.rs defines:
//   GROUP_SIZE    work-items in a work-group; 1 on a CPU, which then needs no atomics
//   WIDTH         values in a vector: 4 or 8
//   BATCH         vectors that a work-item loads at once
//   LOCAL_COUNTS  1 if every counter fits in local memory
//   LINE          counters in a line of the cache that stands in front of global memory

#define ALONE (GROUP_SIZE == 1)
#define CACHED (!LOCAL_COUNTS && !ALONE)
#define INLINE __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#if WIDTH == 8
typedef float8 floats;
typedef int8 ints;
#define as_ints as_int8
#define convert_ints convert_int8
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
typedef float4 floats;
typedef int4 ints;
#define as_ints as_int4
#define convert_ints convert_int4
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#endif
