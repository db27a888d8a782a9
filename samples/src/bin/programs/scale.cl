// After a change, `cargo xtask spirv` makes scale.spv anew.
kernel void scale(global const uint *input, global uint *output, uint factor) {
    size_t i = get_global_id(0);
    output[i] = input[i] * factor;
}
