//! Decides whether a platform's functions of an extension may be handed out.

use core::fmt;

use crate::c::*;
use crate::dynamic::address::Address;
use crate::dynamic::entry::c_name;
use crate::dynamic::platform::{self, Platform};
use crate::dynamic::table::functions::clGetExtensionFunctionAddress;
use crate::macros::{CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH};

/// Why an extension's functions were not loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The extension's name.
    pub extension: &'static str,
    /// What stood in the way.
    pub reason: Reason,
}

/// What stood in the way of loading an extension's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// No library is loaded, or the handle is none of its platforms.
    UnknownPlatform,
    /// Neither the platform nor any of its devices lists the extension.
    NotAdvertised,
    /// The driver has this revision, whose signatures are not known to be those of the bindings.
    OtherRevision(cl_version),
    /// The signatures depend on the revision, and the driver does not say which one it has.
    UnknownRevision,
    /// The driver or the loader hands out none of the functions.
    NoFunctions,
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load {}: ", self.extension)?;
        let reason = match self.reason {
            Reason::UnknownPlatform => "the handle is no OpenCL platform",
            Reason::NotAdvertised => "the platform does not advertise it",
            Reason::UnknownRevision => "it is provisional, and the platform names no revision",
            Reason::NoFunctions => "the platform hands out none of its functions",
            Reason::OtherRevision(revision) => {
                let (major, minor) = (CL_VERSION_MAJOR(revision), CL_VERSION_MINOR(revision));
                write!(f, "the platform has revision {major}.{minor}.{}", CL_VERSION_PATCH(revision))?;
                ", whose signatures may differ from these bindings'"
            }
        };
        f.write_str(reason)
    }
}

impl std::error::Error for Error {}

/// Fills in a table. `revisions` are the first and last with the right signatures, if not all have
/// them. Each of `functions` is a name that ends in a NUL, and its index in `cl_icd_dispatch`.
///
/// # Safety
///
/// `T` is `repr(C)` and has just one optional pointer for each of `functions`, of its type.
#[inline]
pub unsafe fn table<T>(
    platform: cl_platform_id,
    extension: &'static str,
    revisions: Option<(cl_version, cl_version)>,
    functions: &[(&'static str, Option<usize>)],
) -> Result<T, Error> {
    let refused = |reason| Error { extension, reason };
    // No platform advertises the loader's own extensions.
    let platform = match extension.starts_with("cl_loader_") {
        true => None,
        false => Some(advertiser(platform, extension, revisions).map_err(refused)?),
    };
    let find = |&(name, slot): &(&'static str, Option<usize>)| match platform {
        Some(platform) => platform.extension_function(c_name(name), slot.map(|index| index * size_of::<Address>())),
        // SAFETY: a C string.
        None => Address::new(unsafe { clGetExtensionFunctionAddress(c_name(name).as_ptr()) }),
    };
    let found: Vec<Option<Address>> = functions.iter().map(find).collect();
    if found.iter().all(Option::is_none) {
        return Err(refused(Reason::NoFunctions));
    }
    // SAFETY: the caller's promise, and `Option<Address>` is laid out as such a pointer.
    Ok(unsafe { found.as_ptr().cast::<T>().read() })
}

#[inline]
fn advertiser(
    platform: cl_platform_id,
    extension: &str,
    revisions: Option<(cl_version, cl_version)>,
) -> Result<&'static Platform, Reason> {
    let platform = platform::find(platform).ok_or(Reason::UnknownPlatform)?;
    if !platform.advertises(extension) {
        return Err(Reason::NotAdvertised);
    }
    let Some((first, last)) = revisions else {
        return Ok(platform);
    };
    let reported = platform.revisions(extension);
    match reported.iter().find(|revision| !(first..=last).contains(revision)) {
        Some(other) => Err(Reason::OtherRevision(*other)),
        None if reported.is_empty() => Err(Reason::UnknownRevision),
        None => Ok(platform),
    }
}
