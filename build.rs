//! Lists the files of `policies/` for `builtin:NAME`, so that the binary holds no second copy.

use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=policies");
    let mut table = String::from("&[\n");
    for (folder, default) in [("policies", true), ("policies/optional", false)] {
        let mut files =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
        files.sort();
        for name in files.iter().filter_map(|file| file.to_str()?.strip_suffix(".yaml")) {
            if name != "kustomization" && !name.starts_with('.') {
                let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{folder}/{name}.yaml"))"#);
                writeln!(table, "BuiltinPolicy {{ name: {name:?}, default: {default}, text: {text} }},")?;
            }
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("builtin_policies.rs"), table + "]")?;
    Ok(())
}
