//! Asks a C compiler about the Khronos headers.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{checkout, locate, pinned, scratch};

pub struct CCompiler {
    tool: cc::Tool,
    headers: PathBuf,
}

impl CCompiler {
    /// The machine's own compiler, if the headers are installed.
    pub fn host() -> Option<Self> {
        let headers = locate::khronos_headers().ok();
        test_support::require("the Khronos headers", headers.is_some());
        Some(Self { tool: build(&host_target()).get_compiler(), headers: headers? })
    }

    pub fn clang_for(target: &str) -> Self {
        let mut build = build(&host_target());
        build.compiler("clang").no_default_flags(true);
        build.flag(format!("--target={target}")).flag("-ffreestanding");
        // Under MSVC the headers leave the vector types unaligned, against the specification.
        if target.ends_with("msvc") {
            build.define("__GNUC__", "4");
        }
        // MinGW's intrinsics are not installed.
        if target.contains("windows") {
            build.flag("-U__SSE__").flag("-U__SSE2__").flag("-U__MMX__");
        }
        Self { tool: build.get_compiler(), headers: locate::khronos_headers().unwrap() }
    }

    pub fn has_pinned_headers(&self) -> bool {
        test_support::require("the pinned headers", pinned::verify(&self.headers).is_ok())
    }

    /// The value of each constant expression, as the 64 bits of an integer or of a `double`.
    pub fn evaluate(&self, expressions: &[&str]) -> Vec<u64> {
        const MARK: &str = "facts start here";
        let source = format!(
            "union fact {{ unsigned long long integer; double real; }};\n\
             const struct {{ char mark[16]; union fact facts[{}]; }} all = {{ \"{MARK}\", {{\n{{{}}} }} }};\n",
            expressions.len(),
            expressions.join("},\n{"),
        );
        let object = self.run(310, true, &["-c"], &source);
        let start = object.windows(16).position(|bytes| bytes == MARK.as_bytes()).unwrap() + 16;
        let values = object[start..].chunks_exact(8).take(expressions.len());
        values.map(|bytes| u64::from_le_bytes(bytes.try_into().unwrap())).collect()
    }

    /// The macros and top-level identifiers that C has at a target version. A function counts only
    /// where it is declared.
    pub fn names(&self, version: u32, beta: bool) -> BTreeSet<String> {
        let text = |flags| String::from_utf8(self.run(version, beta, flags, "")).unwrap();
        let (macros, code) = (text(&["-E", "-dM"]), without_members(&text(&["-E", "-P"])));
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let macros = macros.lines().filter_map(|line| line["#define ".len()..].split(|c| !is_word(c)).next());
        let declarations = code.split(';').filter(|statement| statement.contains("extern"));
        let identifiers = |text| str::split(text, |c| !is_word(c));
        let is_function = |name: &&str| name.starts_with("cl") && !name.contains('_');
        let functions = declarations.flat_map(identifiers).filter(is_function);
        let others = identifiers(&code).filter(|name| !is_function(name));
        let macros = macros.filter(|name| name.starts_with("CL_"));
        macros.chain(functions).chain(others).map(str::to_owned).collect()
    }

    fn run(&self, version: u32, beta: bool, flags: &[&str], source: &str) -> Vec<u8> {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", std::process::id(), RUNS.fetch_add(1, Ordering::Relaxed));
        let input = scratch::folder("c").join(format!("{name}.c"));
        let result = input.with_extension("out");
        fs::write(&input, format!("#include <wrapper.h>\n{source}")).unwrap();

        let ours = checkout().join("opencl-headers");
        let mut command = self.tool.to_command();
        for folder in [&ours.join("stand-ins"), &ours, &self.headers] {
            command.arg("-I").arg(folder);
        }
        command.arg(format!("-DCL_TARGET_OPENCL_VERSION={version}"));
        command.args(beta.then_some("-DCL_ENABLE_BETA_EXTENSIONS"));
        let output = command.args(flags).arg(&input).arg("-o").arg(&result).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let bytes = fs::read(&result).unwrap();
        fs::remove_file(input).and(fs::remove_file(result)).unwrap();
        bytes
    }
}

/// `code` without what stands in braces: the members of structures and unions.
fn without_members(code: &str) -> String {
    let mut depth = 0;
    let is_outside = |c: &char| {
        depth += i32::from(*c == '{') - i32::from(*c == '}');
        depth == 0
    };
    code.chars().filter(is_outside).collect()
}

fn build(target: &str) -> cc::Build {
    let mut build = cc::Build::new();
    build.host(target).target(target).opt_level(0).debug(false).warnings(false).cargo_metadata(false);
    build.emit_rerun_if_env_changed(false);
    build
}

fn host_target() -> String {
    let output = Command::new(env!("CARGO")).arg("-vV").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().find_map(|line| line.strip_prefix("host: ")).unwrap().to_owned()
}
