//! Makes the manual's Rust examples doctests.

macro_rules! pages {
    ($($module:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $module {}
    )*};
}

pages! {
    readme: "README.md",
    first_program: "docs/first-program.md",
    features: "docs/features.md",
    loading: "docs/loading.md",
    old_drivers: "docs/old-drivers.md",
    extensions: "docs/extensions.md",
    migrating: "docs/migrating.md",
    util: "docs/util.md",
    drivers_and_layers: "docs/drivers-and-layers.md",
}
