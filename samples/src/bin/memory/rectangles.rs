//! Move a tile of a grid to the device, within the device, and back, each in one command.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{context_and_queue, numbers, require_version, verify};
use samples::{Cleanup, Device, Result, check};

const CELL: usize = size_of::<cl_uint>();
/// The side of the square grid, in cells.
const SIDE: usize = 16;
const TILE_WIDTH: usize = 5;
const TILE_HEIGHT: usize = 3;

pub fn run(device: &Device) -> Result<String> {
    // Origins and regions count bytes along a row, then rows, then slices. A pitch is the distance
    // in bytes between two rows or slices, and 0 means that they are packed.
    let region = [TILE_WIDTH * CELL, TILE_HEIGHT, 1];
    let (corner, from, to) = ([0, 0, 0], [2 * CELL, 4, 0], [9 * CELL, 7, 0]);
    let pitch = SIDE * CELL;

    let grid = numbers(SIDE * SIDE);
    let mut tile: Vec<cl_uint> = vec![0; TILE_WIDTH * TILE_HEIGHT];
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: the region fits at each origin, and both vectors outlive `cleanup`.
    unsafe {
        require_version(device, 1, 1)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let [small, large] = [size_of_val(&tile[..]), size_of_val(&grid[..])];
        let small =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_WRITE, small, null_mut(), &mut status), status)?);
        let large =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_WRITE, large, null_mut(), &mut status), status)?);
        let [region, corner, from, to] = [&region, &corner, &from, &to].map(|triple| triple.as_ptr());

        // Out of the host's grid, into a packed buffer.
        let host = grid.as_ptr().cast();
        #[rustfmt::skip]
        check!(clEnqueueWriteBufferRect(
            queue, small, CL_FALSE,
            corner, from, region,        // origin in the buffer, origin on the host, region
            0, 0, pitch, 0,              // the buffer's pitches, the host's pitches
            host, 0, null(), null_mut(),
        ))?;
        // Into another place of a grid on the device.
        #[rustfmt::skip]
        check!(clEnqueueCopyBufferRect(
            queue, small, large,
            corner, to, region,    // origin in the source, origin in the target, region
            0, 0, pitch, 0,        // the source's pitches, the target's pitches
            0, null(), null_mut(),
        ))?;
        // Out of that grid, into packed host memory.
        let host = tile.as_mut_ptr().cast();
        #[rustfmt::skip]
        check!(clEnqueueReadBufferRect(
            queue, large, CL_TRUE,
            to, corner, region,          // origin in the buffer, origin on the host, region
            pitch, 0, 0, 0,              // the buffer's pitches, the host's pitches
            host, 0, null(), null_mut(),
        ))?;
    }
    cleanup.release()?;
    let rows = grid.chunks(SIDE).skip(from[1]).take(TILE_HEIGHT);
    verify(&tile, rows.flat_map(|row| &row[from[0] / CELL..][..TILE_WIDTH]).copied())?;
    Ok(format!("moved a tile of {TILE_WIDTH} by {TILE_HEIGHT} between grids of {SIDE} by {SIDE}"))
}
