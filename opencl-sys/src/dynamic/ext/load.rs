//! Decides whether a platform's functions of an extension may be handed out.

use core::ops::RangeInclusive;
use core::{fmt, ptr};

use crate::c::*;
use crate::dynamic::address::Address;
use crate::dynamic::platform::{self, Platform};
use crate::dynamic::table::{c_name, functions::clGetExtensionFunctionAddress};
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
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load {}: ", self.extension)?;
        let reason = match self.reason {
            Reason::UnknownPlatform => "the handle is no OpenCL platform",
            Reason::NotAdvertised => "the platform does not advertise it",
            Reason::UnknownRevision => "it is provisional, and the platform names no revision",
            Reason::NoFunctions => "the platform hands out none of its functions",
            Reason::OtherRevision(revision) => {
                let (major, minor) = (CL_VERSION_MAJOR(revision), CL_VERSION_MINOR(revision));
                write!(
                    f,
                    "the platform has revision {major}.{minor}.{}",
                    CL_VERSION_PATCH(revision)
                )?;
                ", whose signatures may differ from these bindings'"
            }
        };
        f.write_str(reason)
    }
}

impl std::error::Error for Error {}

/// Where one extension's functions are looked up.
pub struct Source {
    extension: &'static str,
    /// `None` for the loader's own extensions, which no platform advertises.
    platform: Option<&'static Platform>,
    found_any: bool,
}

impl Source {
    /// `revisions` are those with the right signatures, if not all have them.
    pub fn new(
        platform: cl_platform_id,
        extension: &'static str,
        revisions: Option<RangeInclusive<cl_version>>,
    ) -> Result<Self, Error> {
        let refuse = |reason| Err(Error { extension, reason });
        let platform = platform::find(platform);
        match platform {
            _ if extension.starts_with("cl_loader_") => {
                return Ok(Self {
                    extension,
                    platform: None,
                    found_any: false,
                });
            }
            None => return refuse(Reason::UnknownPlatform),
            Some(platform) if !platform.advertises(extension) => {
                return refuse(Reason::NotAdvertised);
            }
            Some(_) => {}
        }
        if let (Some(platform), Some(accepted)) = (platform, revisions) {
            let reported = platform.revisions(extension);
            if reported.is_empty() {
                return refuse(Reason::UnknownRevision);
            }
            if let Some(other) = reported
                .iter()
                .find(|revision| !accepted.contains(revision))
            {
                return refuse(Reason::OtherRevision(*other));
            }
        }
        Ok(Self {
            extension,
            platform,
            found_any: false,
        })
    }

    /// The function, or null. `name` ends in a NUL; `slot` has its offset in `cl_icd_dispatch`, if
    /// it has one.
    pub fn find(&mut self, name: &'static str, slot: &[usize]) -> *mut c_void {
        let name = c_name(name);
        let found = match self.platform {
            Some(platform) => platform.extension_function(name, slot.first().copied()),
            // SAFETY: a C string.
            None => Address::new(unsafe { clGetExtensionFunctionAddress(name.as_ptr()) }),
        };
        self.found_any |= found.is_some();
        found.map_or(ptr::null_mut(), Address::pointer)
    }

    pub fn found_any(&self) -> Result<(), Error> {
        let none = Error {
            extension: self.extension,
            reason: Reason::NoFunctions,
        };
        if self.found_any { Ok(()) } else { Err(none) }
    }
}
