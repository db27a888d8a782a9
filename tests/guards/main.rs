//! No call crashes on an old or partial driver: the guards, the emulations and the extension tables.
#![cfg(all(feature = "dynamic", feature = "CL_VERSION_3_1"))]

#[macro_use]
mod session;
#[macro_use]
mod sweep;

mod beyond_version;
mod deprecated;
mod driver;
mod extensions;
mod images;
mod isolation;
mod newer;
mod no_crash;
mod ordering;
mod promoted;
mod routing;
