//! A key pair that the real `age-keygen` made.

use std::path::{Path, PathBuf};

use super::{Invocation, Scratch, Tool};

pub struct AgeKey {
    _folder: Scratch,
    pub file: PathBuf,
    pub public: String,
}

fn program(name: &str) -> Invocation {
    Invocation::new(Tool::conda(name, "age").path())
}

impl AgeKey {
    pub fn generate() -> Self {
        let folder = Scratch::new();
        let file = folder.join("key.txt");
        program("age-keygen").arg("-o").arg(&file).succeeds();
        let public = program("age-keygen").arg("-y").arg(&file).succeeds().stdout.trim().to_owned();
        Self { _folder: folder, file, public }
    }

    /// With the real `age`.
    #[track_caller]
    pub fn decrypt(&self, file: &Path) -> Vec<u8> {
        let folder = Scratch::new();
        program("age").args(["-d", "-i"]).arg(&self.file).arg("-o").arg(folder.join("plain")).arg(file).succeeds();
        std::fs::read(folder.join("plain")).unwrap()
    }
}
