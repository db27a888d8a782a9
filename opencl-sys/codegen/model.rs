//! The API as plain data: what the headers are read into, and what the files are written from.

use std::fmt;

use serde::Deserialize;

/// An OpenCL version: major, minor.
pub type Version = (u32, u32);

pub const VERSIONS: [Version; 8] = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)];

/// The generated files that hold items, and what each is about.
pub const TOPICS: [(&str, &str); 10] = [
    ("types", "The core API's scalars, handles and structures."),
    ("constants", "The core API's constants."),
    ("errors", "Status codes."),
    ("limits", "Numeric limits and mathematical constants."),
    ("signatures", "The type of every function."),
    ("dispatch", "The table through which a loader calls a driver or a layer."),
    ("sharing", "Types and constants for OpenGL, EGL, Direct3D and VA-API."),
    ("khronos", "Types and constants of the Khronos, multi-vendor and loader extensions."),
    ("vendor", "Types and constants of vendors' extensions."),
    ("extension_names", "Each extension's name and revision."),
];

/// A parameter or a field.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub ty: String,
}

impl Member {
    /// The type and number of an array's elements; else the type itself, and 1.
    pub fn elements(&self) -> (&str, usize) {
        let array = self.ty.strip_prefix('[').and_then(|ty| ty.strip_suffix(']')?.split_once("; "));
        array.and_then(|(ty, count)| Some((ty, count.parse().ok()?))).unwrap_or((&self.ty, 1))
    }
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<Member>,
    pub result: String,
}

#[derive(Clone)]
pub enum Kind {
    Constant {
        ty: String,
        value: String,
    },
    Alias(String),
    /// Opaque if it has no fields.
    Struct(Vec<Member>),
    Union(Vec<Member>),
    Function(Signature),
}

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
}

impl Declaration {
    /// The name that the headers declare it by: for `struct _cl_mem`, that of its typedef.
    pub fn c_name(&self) -> &str {
        match self.name.strip_prefix("_cl_") {
            Some(_) => &self.name[1..],
            None if self.name == "__GLsync" => "cl_GLsync",
            None => &self.name,
        }
    }
}

/// What makes an item visible.
#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub since: Version,
    pub extension: Option<String>,
    pub beta: bool,
}

impl Origin {
    /// The feature that shows the item's version. OpenCL 1.0 needs none.
    pub fn version_feature(&self) -> Option<String> {
        let (major, minor) = self.since;
        (self.since != VERSIONS[0]).then(|| format!("CL_VERSION_{major}_{minor}"))
    }

    /// The `#[cfg]` line that hides the item, or nothing.
    pub fn gate(&self) -> String {
        match (self.version_feature(), self.beta) {
            (None, false) => String::new(),
            (None, true) => "#[cfg(feature = \"beta\")]\n".to_owned(),
            (Some(version), false) => format!("#[cfg(feature = {version:?})]\n"),
            (Some(version), true) => {
                format!("#[cfg(all(feature = {version:?}, feature = \"beta\"))]\n")
            }
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (major, minor) = self.since;
        let Some(extension) = &self.extension else {
            return write!(f, "OpenCL {major}.{minor}.");
        };
        let kind = if self.beta { "Provisional extension" } else { "Extension" };
        write!(f, "{kind} `{extension}`")?;
        if self.since != VERSIONS[0] {
            write!(f, ", from OpenCL {major}.{minor}")?;
        }
        write!(f, ".")
    }
}

#[derive(Clone)]
pub struct Item {
    pub declaration: Declaration,
    pub origin: Origin,
    /// One of [`TOPICS`].
    pub topic: &'static str,
}

impl Item {
    pub fn name(&self) -> &str {
        &self.declaration.name
    }

    pub fn signature(&self) -> Option<&Signature> {
        match &self.declaration.kind {
            Kind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn parameters(&self) -> &[Member] {
        self.signature().map_or(&[], |signature| &signature.parameters)
    }

    /// Whether it is of the core, or of the one extension whose functions loaders export.
    pub fn is_at_the_root(&self) -> bool {
        self.origin.extension.as_deref().is_none_or(|extension| extension == "cl_khr_gl_sharing")
    }
}

/// The name of an extension's module in `ext`.
pub fn module_of(extension: &str) -> String {
    extension.trim_start_matches("cl_").to_lowercase()
}

/// The revision of `extension` that `items` declare, packed as `CL_MAKE_VERSION` does.
pub fn revision(items: &[Item], extension: &str) -> Option<u32> {
    let name = format!("{}_EXTENSION_VERSION", extension.to_uppercase());
    match &items.iter().find(|item| item.name() == name)?.declaration.kind {
        Kind::Constant { value, .. } => match value.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => value.parse().ok(),
        },
        _ => None,
    }
}
