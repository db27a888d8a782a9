//! A build that is held inside the compiler: its source includes a named pipe.

use std::ffi::CString;
use std::fs::{self, File};
use std::process::Command;

use opencl_sys::callback::Sender;
use tempfile::TempDir;

use crate::fixture::Fixture;

pub struct HeldBuild {
    folder: TempDir,
    far_end: File,
}

impl HeldBuild {
    /// Returns once the compiler has opened the pipe. The program's kernel `fill` writes a 3.
    pub unsafe fn start(fixture: Fixture, sender: &Sender<()>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("slow.h");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let source = format!("#include {pipe:?}\nkernel void fill(global uint *values) {{ *values = 3; }}");
        sender.build(fixture.program(&CString::new(source).unwrap()), &[], c"", ()).unwrap();
        Self { far_end: File::create(pipe).unwrap(), folder }
    }

    /// A compiler may read the header again, so an empty file takes its place until the result is dropped.
    pub fn let_go(self) -> TempDir {
        let pipe = self.folder.path().join("slow.h");
        fs::remove_file(&pipe).and_then(|()| fs::write(&pipe, "")).unwrap();
        drop(self.far_end);
        self.folder
    }
}
