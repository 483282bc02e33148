//! Reads the file that `run --only` names.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::report::saved::SavedPlan;
use crate::yaml;

pub fn read(path: &Path) -> Result<SavedPlan, String> {
    let refuse = |cause: String| {
        format!(
            "{}: cannot use the saved plan: {cause}; --only takes the output of \"kube-gc plan -o json\"",
            path.display()
        )
    };
    let file = File::open(path).map_err(|error| refuse(error.to_string()))?;
    SavedPlan::parse(BufReader::new(yaml::as_utf8(file))).map_err(refuse)
}
