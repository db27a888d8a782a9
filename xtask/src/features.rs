//! The feature sets that every target must build.

/// Each is given with `--no-default-features`. `bindgen` has steps of its own.
pub const SETS: &[&str] = &[
    "",
    "CL_VERSION_3_1,beta",
    "facts,bytemuck",
    "dynamic",
    "link",
    "util",
    "CL_VERSION_1_1,dynamic,PREFER_1_1",
    "CL_VERSION_1_2,link,util,beta",
    "CL_VERSION_3_1,dynamic",
    MOST,
];

/// With `SETS`, for the host alone: the versions between, under which code could be left unused.
pub const MIDDLE_VERSIONS: &[&str] = &[
    "CL_VERSION_1_1,link,util,beta",
    "CL_VERSION_2_0,link,util,beta",
    "CL_VERSION_2_1,link,util,beta",
    "CL_VERSION_2_2,link,util,beta",
    "CL_VERSION_3_0,link,util,beta",
];

/// Every feature but `bindgen`.
pub const MOST: &str = "CL_VERSION_3_1,link,util,beta,facts,bytemuck,PREFER_1_1";

/// What the whole test suite runs with: every feature that only adds items.
pub const TESTED: &str = "link,util,beta,facts,bytemuck";

/// `set`, as another package names those features.
pub fn qualified(set: &str) -> String {
    format!("opencl-sys/{}", set.replace(',', ",opencl-sys/"))
}
