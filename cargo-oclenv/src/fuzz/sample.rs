//! A very small system, whose files are the seeds.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub struct Sample(TempDir);

impl Sample {
    pub fn build() -> Sample {
        let root = tempfile::tempdir().unwrap();
        let output = Command::new("sh").args(["-ec", include_str!("sample.sh")]).current_dir(&root).output().unwrap();
        assert!(output.status.success(), "{}", output.stderr.escape_ascii());
        Sample(root)
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// The contents of these files, whose paths are separated by spaces.
    pub fn read(&self, paths: &str) -> Vec<Vec<u8>> {
        paths.split(' ').map(|path| std::fs::read(self.root().join(path)).expect(path)).collect()
    }
}
