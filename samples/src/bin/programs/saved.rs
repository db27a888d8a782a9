//! The file that holds a program's binary between runs.
//!
//! Drivers crash on damaged binaries, so the file is checked here before any driver sees it. It
//! holds a SHA-256 checksum of the rest, then a SHA-256 key of what made the binary, then the binary.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

/// A longer file is read no further, and so fails its checksum.
const LONGEST_FILE: u64 = 64 << 20;

pub struct SavedBinary {
    folder: Option<PathBuf>,
    name: String,
    key: Vec<u8>,
}

impl SavedBinary {
    /// Each `owner` has one file, so that devices do not evict each other and old versions do not
    /// pile up. A change in `recipe` makes the file stale.
    pub fn new(folder: Option<PathBuf>, owner: &[&str], recipe: &[&str]) -> Self {
        let name = format!("{:.16x}.bin", digest(owner).finalize());
        Self { folder, name, key: digest(&[owner, recipe].concat()).finalize().to_vec() }
    }

    /// The binary exactly as it was stored, or why there is none to use.
    pub fn load(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match File::open(self.folder()?.join(&self.name))
            .and_then(|file| file.take(LONGEST_FILE).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!("no binary is saved yet"),
            outcome => outcome.context("the saved binary is unreadable")?,
        };
        let (checksum, rest) = bytes.split_at_checked(Sha256::output_size()).unwrap_or_default();
        ensure!(*checksum == *Sha256::digest(rest), "the saved binary is damaged");
        Ok(rest.strip_prefix(&self.key[..]).context("the saved binary is stale")?.to_vec())
    }

    /// Replaces the file in one step, so that another run sees the old one or the new one, never
    /// a part. What a power cut leaves of it fails the checksum.
    pub fn store(&self, binary: &[u8]) -> Result<PathBuf> {
        let folder = self.folder()?;
        let path = folder.join(&self.name);
        let rest = [&self.key, binary].concat();
        let write = || -> std::io::Result<File> {
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(&Sha256::digest(&rest))?;
            file.write_all(&rest)?;
            Ok(file.persist(&path)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    fn folder(&self) -> Result<&PathBuf> {
        self.folder.as_ref().context("this user has no cache folder")
    }
}

/// Hashes the parts one by one, so that "ab", "c" differs from "a", "bc".
fn digest(parts: &[&str]) -> Sha256 {
    parts.iter().fold(Sha256::new(), |all, part| all.chain_update(Sha256::digest(part)))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn saved(folder: &TempDir, device: &str, recipe: &[&str]) -> SavedBinary {
        SavedBinary::new(Some(folder.path().join("new")), &[device], recipe)
    }

    fn refusal(saved: &SavedBinary) -> String {
        saved.load().unwrap_err().to_string()
    }

    #[test]
    fn each_device_gets_its_own_binary_back() {
        let folder = TempDir::new().unwrap();
        let [cpu, gpu] = ["cpu", "gpu"].map(|device| saved(&folder, device, &[]));
        cpu.store(b"one").unwrap();
        assert_eq!(refusal(&gpu), "no binary is saved yet");
        gpu.store(b"two").unwrap();
        assert_eq!([cpu.load().unwrap(), gpu.load().unwrap()], [b"one", b"two"]);
    }

    #[test]
    fn another_recipe_finds_the_file_stale_and_replaces_it() {
        let folder = TempDir::new().unwrap();
        saved(&folder, "cpu", &["ab", "c"]).store(b"old").unwrap();
        let newer = saved(&folder, "cpu", &["a", "bc"]);
        assert_eq!(refusal(&newer), "the saved binary is stale");
        newer.store(b"new").unwrap();
        assert_eq!(newer.load().unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[test]
    fn any_changed_missing_or_added_byte_is_damage() {
        let folder = TempDir::new().unwrap();
        let saved = saved(&folder, "cpu", &[]);
        let path = saved.store(b"binary").unwrap();
        let good = fs::read(&path).unwrap();
        for index in 0..good.len() {
            let mut changed = good.clone();
            changed[index] ^= 1;
            for bad in [changed, good[..index].to_vec(), [&good, &good[..=index]].concat()] {
                fs::write(&path, bad).unwrap();
                assert_eq!(refusal(&saved), "the saved binary is damaged", "at byte {index}");
            }
        }
    }
}
