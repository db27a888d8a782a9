//! Feature `bindgen`: generates the bindings from the user's headers. Feature `link`: finds the
//! library. With neither, there is nothing to do.

#[cfg(feature = "bindgen")]
#[path = "opencl-sys/codegen/mod.rs"]
mod codegen;
#[cfg(feature = "bindgen")]
#[path = "opencl-headers/locate.rs"]
mod locate;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "bindgen")]
    if let Err(error) = generate() {
        eprintln!("the `bindgen` feature of opencl-sys: {error}");
        std::process::exit(1);
    }
    #[cfg(feature = "link")]
    link();
}

#[cfg(feature = "bindgen")]
fn generate() -> codegen::Result<()> {
    use std::path::Path;

    let headers = locate::khronos_headers()?;
    println!("cargo::rerun-if-env-changed=OPENCL_HEADERS_DIR");
    for input in
        [&headers.join("CL"), Path::new("opencl-headers"), Path::new(codegen::CHECKED_IN), Path::new(codegen::FACTS)]
    {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    let output = std::env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?;
    for (name, contents) in codegen::generate(Path::new("."), &headers, codegen::Release::Other)? {
        std::fs::write(Path::new(&output).join(name), contents)?;
    }
    Ok(())
}

#[cfg(feature = "link")]
fn link() {
    if pkg_config::probe_library("OpenCL").is_err() {
        let apple = std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
        println!("cargo::rustc-link-lib={}=OpenCL", if apple { "framework" } else { "dylib" });
    }
}
