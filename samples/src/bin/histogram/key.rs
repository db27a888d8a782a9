//! Integers that order as `f32` values do. Neighbouring floats have neighbouring keys.

/// The key of a number; both zeros have key 0.
pub fn key(value: f32) -> i32 {
    let magnitude = value.abs().to_bits() as i32;
    if value.is_nan() {
        i32::MIN
    } else if value.is_sign_negative() {
        -magnitude
    } else {
        magnitude
    }
}

/// The lowest of the kernel's keys for this number. Its `keys_of` is cheaper for giving -0 a key
/// of its own, which moves every negative number down by one.
pub fn kernel_key(value: f32) -> i32 {
    key(value).wrapping_sub(i32::from(value <= 0.0))
}

/// The number that has this key.
pub fn from_key(key: i32) -> f32 {
    f32::from_bits(key.unsigned_abs() | (key & i32::MIN) as u32)
}

/// The next `f32` below a number.
pub fn below(value: f32) -> f32 {
    from_key(key(value).wrapping_sub(1))
}

/// The next `f32` above a number.
pub fn above(value: f32) -> f32 {
    from_key(key(value) + 1)
}
