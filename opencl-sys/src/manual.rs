//! The manual: the pages of the package's `docs` folder that are for users of the library.

macro_rules! pages {
    ($($module:ident: $file:literal,)*) => {
        /// The pages link to files. This leads such a link to that page here, or leaves its text alone.
        macro_rules! link_script {
            () => {
                concat!(
                    "\n<script>{ const pages = { ", $("'", $file, "': '", stringify!($module), "', ",)* "};
                    for (const link of document.currentScript.parentElement.querySelectorAll('a[href]')) {
                        const [file, heading] = link.getAttribute('href').split('#');
                        if (pages[file]) link.href = `../${pages[file]}/index.html#${heading ?? ''}`;
                        else if (file && !file.includes(':')) link.replaceWith(...link.childNodes);
                    } }</script>"
                )
            };
        }

        $(
            // The pages' Rust examples are doctests, which need these features.
            #[cfg_attr(
                any(not(doctest), all(feature = "util", feature = "facts", feature = "beta", feature = "link")),
                doc = concat!(include_str!(concat!("../../docs/", $file)), link_script!())
            )]
            pub mod $module {}
        )*
    };
}

pages! {
    first_program: "first-program.md",
    features: "features.md",
    loading: "loading.md",
    old_drivers: "old-drivers.md",
    extensions: "extensions.md",
    util: "util.md",
    finding_bugs: "finding-bugs.md",
    migrating: "migrating.md",
    drivers_and_layers: "drivers-and-layers.md",
    targets: "targets.md",
    regenerating: "regenerating.md",
}

#[cfg(all(doctest, feature = "util", feature = "beta", feature = "link"))]
#[doc = include_str!("../../README.md")]
mod readme {}
