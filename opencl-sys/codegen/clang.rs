//! Runs bindgen, the same way on every host and for every Cargo target.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bindgen::callbacks::{MacroParsingBehavior, ParseCallbacks};

use super::model::{Declaration, VERSIONS, Version};
use super::{Result, declarations};

/// What the headers are asked to show.
#[derive(Clone, Copy)]
pub struct Target {
    pub version: Version,
    pub beta: bool,
}

impl Target {
    pub const NEWEST: Self = Self { version: VERSIONS[VERSIONS.len() - 1], beta: true };
}

/// What the headers show for one target.
pub struct Parsed {
    pub declarations: Vec<Declaration>,
    pub macros: BTreeSet<String>,
}

impl Parsed {
    pub fn names(self) -> BTreeSet<String> {
        let declared = declarations::tidy(self.declarations).into_iter();
        declared.map(|declaration| declaration.name).chain(self.macros).collect()
    }
}

pub struct Clang {
    include: [PathBuf; 4],
}

impl Clang {
    pub fn new(ours: &Path, khronos: &Path) -> Self {
        // Ours come first: the Khronos headers often share a folder with the C library's.
        Self { include: [ours.join("freestanding"), ours.join("stand-ins"), ours.into(), khronos.into()] }
    }

    /// The types and functions, and the macros' names.
    pub fn parse(&self, target: Target) -> Result<Parsed> {
        let macros = Rc::default();
        let builder = self
            .builder(target, "")
            .allowlist_type("_?cl_.*|cl[A-Z].*|pfn_cl.*|CLegl.*")
            .allowlist_function("cl[A-Z].*")
            // The vector types are written by hand; cl_api_* are older headers' `_fn` types.
            .blocklist_type("cl_(u?(char|short|int|long)|half|float|double)[0-9]+.*|cl_api_.*")
            .parse_callbacks(Box::new(MacroNames(Rc::clone(&macros))));
        Ok(Parsed { declarations: run(builder)?, macros: macros.take() })
    }

    /// The values of the `static const` variables in `source` whose names start with `prefix`.
    pub fn evaluate(&self, source: &str, prefix: &str) -> Result<Vec<Declaration>> {
        let builder = self.builder(Target::NEWEST, source).allowlist_var(format!("{prefix}.*"));
        run(builder.allowlist_recursively(false))
    }

    fn builder(&self, target: Target, source: &str) -> bindgen::Builder {
        let (major, minor) = target.version;
        bindgen::builder()
            .header_contents("input.h", &format!("#include <wrapper.h>\n{source}"))
            .detect_include_paths(false)
            .clang_args(["--target=x86_64-unknown-linux-gnu", "-nostdinc", "-w"])
            .clang_args(["-U__SSE__", "-U__SSE2__", "-U__MMX__"])
            .clang_args(self.include.iter().map(|folder| format!("-I{}", folder.display())))
            .clang_arg(format!("-DCL_TARGET_OPENCL_VERSION={major}{minor}0"))
            .clang_args(target.beta.then_some("-DCL_ENABLE_BETA_EXTENSIONS"))
            .override_abi(bindgen::Abi::System, ".*")
            .use_core()
            .generate_comments(false)
            .layout_tests(false)
            .derive_debug(false)
            .formatter(bindgen::Formatter::None)
    }
}

fn run(builder: bindgen::Builder) -> Result<Vec<Declaration>> {
    let file = syn::parse_file(&builder.generate()?.to_string())?;
    Ok(file.items.iter().flat_map(declarations::from_syntax).collect())
}

/// Collects the macros' names. bindgen would mistype or drop many of their values.
#[derive(Debug)]
struct MacroNames(Rc<RefCell<BTreeSet<String>>>);

impl ParseCallbacks for MacroNames {
    fn will_parse_macro(&self, name: &str) -> MacroParsingBehavior {
        self.0.borrow_mut().insert(name.to_owned());
        MacroParsingBehavior::Ignore
    }
}
