//! No file of `dynamic/` names a module of a floor above its own.

use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest up.
#[rustfmt::skip]
const FLOORS: &[&str] = &[
    "address", "failure", "function", "kept", "query", "system", "library", "platform", "platforms", "subject", "routes",
    "table", "emulate", "ext", "support",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The floors that the code names, in imports and in paths.
fn named(source: &str) -> Vec<usize> {
    let code: Vec<_> = source.lines().filter_map(|line| line.split("//").next()).collect();
    let code = code.join(" ");
    let imports = code.split("use ").skip(1).filter_map(|rest| rest.split(';').next());
    let paths = ["super::", "dynamic::"].iter().flat_map(|start| code.split(start).skip(1));
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let paths = paths.filter_map(|rest| rest.split(|letter| !is_word(letter)).next());
    let words = imports.flat_map(|import| import.split(|letter| !is_word(letter))).chain(paths);
    words.filter_map(|word| FLOORS.iter().position(|floor| *floor == word)).collect()
}

#[test]
fn imports_point_down() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("opencl-sys/src/dynamic");
    let mut upward = Vec::new();
    for file in files(&top).iter().filter(|file| **file != top.join("mod.rs")) {
        let place = file.strip_prefix(&top).unwrap();
        let module = Path::new(place.iter().next().unwrap()).file_stem().unwrap();
        let floor = FLOORS.iter().position(|floor| *floor == module).expect("a new module needs a floor");
        let above = named(&fs::read_to_string(file).unwrap()).into_iter().filter(|named| *named > floor);
        upward.extend(above.map(|named| (place.to_owned(), FLOORS[named])));
    }
    upward.dedup();
    assert_eq!(upward, [(Path::new("table").join("mod.rs"), "emulate")], "only the emulations' addresses");
}
