//! `args` on the real runtimes.

use std::ptr::{null, null_mut};

use opencl_sys::args::{Argument, Local, Svm};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::{Fixture, create, ok, on_each_runtime, on_test_driver};

#[test]
fn each_kind_of_argument_reaches_the_kernel() {
    let source = c"kernel void echo(global int *out, char a, ushort b, long c, float d, int4 e,
                                    local int *scratch, global int *absent) {
        scratch[15] = e.w;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[0] = a; out[1] = b; out[2] = c >> 32; out[3] = d; out[4] = scratch[15];
    }";
    on_each_runtime(|_, fixture| unsafe {
        let (kernel, out) = (fixture.kernel(source, c"", c"echo"), fixture.buffer(&[0; 5]));
        let (vector, absent): (_, cl_mem) = (cl_int4 { s: [0, 0, 0, 5] }, null_mut());
        let scalars = (-1_i8, 2_u16, 3_i64 << 32, 4.0_f32);
        args::set(kernel, (out, scalars, vector, Local::of::<cl_int>(16), absent)).unwrap();
        fixture.run_once(kernel);
        assert_eq!(fixture.read(out), [-1_i32 as cl_uint, 2, 3, 4, 5]);

        args::set_at(kernel, 2, (20_u16, 30_i64 << 32)).unwrap();
        fixture.run_once(kernel);
        assert_eq!(fixture.read(out), [-1_i32 as cl_uint, 20, 30, 4, 5]);

        let error = args::set(kernel, (out, 1_i8, 2_u16, 3_i32)).unwrap_err();
        assert_eq!(error.to_string(), "clSetKernelArg, argument 3: CL_INVALID_ARG_SIZE (-51)");
        let error = args::set_at(kernel, 7, (absent, absent)).unwrap_err();
        assert_eq!((error.argument(), error.code()), (Some(8), CL_INVALID_ARG_INDEX));
        let error = args::set_at(kernel, 6, Local::of::<cl_int>(usize::MAX / 4 + 2)).unwrap_err();
        assert_eq!((error.argument(), error.code()), (Some(6), CL_INVALID_ARG_SIZE));
    });
}

#[repr(C)]
struct Point(cl_int, cl_int);

unsafe impl Argument for Point {}

#[test]
fn images_samplers_structures_and_svm_pointers() {
    let source = c"typedef struct { int x, y; } Point;
    kernel void pick(global float *out, read_only image2d_t image, sampler_t sampler, Point at) {
        *out = read_imagef(image, sampler, (int2)(at.x, at.y)).x;
    }";
    on_each(Setup::each(&[Runtime::Pocl, Runtime::Intel, Runtime::Nvidia]), |_| unsafe {
        let fixture = Fixture::new();
        let Fixture { context, queue, .. } = fixture;
        let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
        let mut pixels = [[1.0_f32; 4], [2.0; 4]];
        let image =
            create!(clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 2, 1, 0, pixels.as_mut_ptr().cast()));
        let sampler = create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST));
        let out = clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 0).cast::<f32>();
        let kernel = fixture.kernel(source, c"", c"pick");
        args::set(kernel, (Svm(out), image, sampler, Point(1, 0))).unwrap();
        fixture.run_once(kernel);
        ok(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, out.cast(), 4, 0, null(), null_mut()));
        assert_eq!(*out, 2.0);
    });
}

#[test]
fn an_svm_pointer_on_an_old_platform_is_an_error() {
    on_test_driver("version=1.2", |fixture| unsafe {
        let program = fixture.program_of(&[b"add_constant"]);
        ok(clBuildProgram(program, 0, null(), null(), None, null_mut()));
        let kernel = create!(clCreateKernel(program, c"add_constant".as_ptr()));
        let error = args::set(kernel, (Svm(null::<u32>()), 1_u32)).unwrap_err();
        let text = "clSetKernelArgSVMPointer, argument 0: CL_INVALID_OPERATION (-59)";
        assert_eq!(error.to_string(), text);
    });
}
