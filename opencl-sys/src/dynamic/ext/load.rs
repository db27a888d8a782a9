//! Decides whether a platform's functions of an extension may be handed out.

use core::{fmt, ptr};

use crate::c::{CL_INVALID_OPERATION, CL_INVALID_PLATFORM, cl_platform_id, cl_version};
use crate::dynamic::address::Address;
use crate::dynamic::function::c_name;
use crate::dynamic::kept::Kept;
use crate::dynamic::platform::Platform;
use crate::dynamic::platforms;
use crate::dynamic::table::functions::clGetExtensionFunctionAddress;
use crate::error::Detail;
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

impl Reason {
    #[inline]
    fn text(self) -> &'static str {
        match self {
            Self::UnknownPlatform => "the handle is no OpenCL platform",
            Self::NotAdvertised => "the platform does not advertise it",
            Self::OtherRevision(_) => "these bindings are not known to fit the platform's revision",
            Self::UnknownRevision => "it is provisional, and the platform names no revision",
            Self::NoFunctions => "the platform hands out none of its functions",
        }
    }
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load {}: {}", self.extension, self.reason.text())?;
        if let Reason::OtherRevision(revision) = self.reason {
            let (major, minor) = (CL_VERSION_MAJOR(revision), CL_VERSION_MINOR(revision));
            write!(f, ", {major}.{minor}.{}", CL_VERSION_PATCH(revision))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// So that `?` serves for loading too. The code is `CL_INVALID_PLATFORM` or `CL_INVALID_OPERATION`.
impl From<Error> for crate::Error {
    #[inline]
    fn from(Error { extension, reason }: Error) -> Self {
        let code = if reason == Reason::UnknownPlatform { CL_INVALID_PLATFORM } else { CL_INVALID_OPERATION };
        Self::detailed("Functions::load", code, Detail::Extension { name: extension, reason: reason.text() })
    }
}

/// An extension's tables that have loaded: a list that only grows, so that reading takes no lock.
pub struct Loaded(Kept<Table>);

struct Table {
    platform: usize,
    functions: Vec<Option<Address>>,
    rest: Loaded,
}

impl Loaded {
    pub const fn new() -> Self {
        Self(Kept::new())
    }

    #[inline]
    fn get(mut self: &Self, platform: cl_platform_id) -> Option<&[Option<Address>]> {
        loop {
            let Table { platform: known, functions, rest } = self.0.get()?;
            if *known == platform as usize {
                return Some(functions);
            }
            self = rest;
        }
    }

    #[inline]
    fn add(mut self: &Self, platform: cl_platform_id, functions: &[Option<Address>]) -> &[Option<Address>] {
        loop {
            let new = Table { platform: platform as usize, functions: functions.to_vec(), rest: Self::new() };
            let Table { platform: known, functions, rest } = self.0.set(new);
            if *known == platform as usize {
                return functions;
            }
            self = rest;
        }
    }
}

/// Fills in a table. `revisions` are the first and last with the right signatures, if not all have
/// them. Each of `functions` is a name that ends in a NUL, and its index in `cl_icd_dispatch`.
///
/// # Safety
///
/// `T` is `repr(C)` and has just one optional pointer for each of `functions`, of its type.
/// `loaded` is used with no other list.
#[inline]
pub unsafe fn table<T>(
    loaded: &Loaded,
    platform: cl_platform_id,
    extension: &'static str,
    revisions: Option<(cl_version, cl_version)>,
    functions: &[(&'static str, Option<usize>)],
) -> Result<T, Error> {
    // No platform advertises the loader's own extensions.
    let platform = (!extension.starts_with("cl_loader_")).then_some(platform);
    let key = platform.unwrap_or(ptr::null_mut());
    let found = match loaded.get(key) {
        Some(found) => found,
        None => {
            let found = look_up(platform, extension, revisions, functions);
            loaded.add(key, &found.map_err(|reason| Error { extension, reason })?)
        }
    };
    // SAFETY: the caller's promise, and `Option<Address>` is laid out as such a pointer.
    Ok(unsafe { found.as_ptr().cast::<T>().read() })
}

#[inline]
#[cold]
fn look_up(
    platform: Option<cl_platform_id>,
    extension: &str,
    revisions: Option<(cl_version, cl_version)>,
    functions: &[(&'static str, Option<usize>)],
) -> Result<Vec<Option<Address>>, Reason> {
    let platform = platform.map(|platform| advertiser(platform, extension, revisions)).transpose()?;
    let find = |&(name, slot): &(&'static str, Option<usize>)| match platform {
        Some(platform) => platforms::extension_function(platform, c_name(name), slot),
        // SAFETY: a C string.
        None => Address::new(unsafe { clGetExtensionFunctionAddress(c_name(name).as_ptr()) }),
    };
    let found: Vec<Option<Address>> = functions.iter().map(find).collect();
    if found.iter().all(Option::is_none) { Err(Reason::NoFunctions) } else { Ok(found) }
}

#[inline]
fn advertiser(
    platform: cl_platform_id,
    extension: &str,
    revisions: Option<(cl_version, cl_version)>,
) -> Result<&'static Platform, Reason> {
    let platform = platforms::find(platform).ok_or(Reason::UnknownPlatform)?;
    if !platform.advertises(extension) {
        return Err(Reason::NotAdvertised);
    }
    let Some((first, last)) = revisions else {
        return Ok(platform);
    };
    let reported = platform.revisions(extension);
    // A range that ends below its start wraps round: it names the few revisions that differ.
    match reported.iter().find(|revision| revision.wrapping_sub(first) > last.wrapping_sub(first)) {
        Some(other) => Err(Reason::OtherRevision(*other)),
        None if reported.is_empty() && first <= last => Err(Reason::UnknownRevision),
        None => Ok(platform),
    }
}
