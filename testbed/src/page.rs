//! The fenced blocks of a Markdown page, and following a page as its reader would.

use std::fs;
use std::path::Path;
use std::process::Command;

pub struct Block {
    pub language: String,
    /// The nearest heading above it.
    pub section: String,
    pub line: usize,
    pub text: String,
}

pub fn blocks(page: &Path) -> Vec<Block> {
    let text = fs::read_to_string(page).unwrap();
    let mut blocks = Vec::new();
    let mut section = "";
    let mut lines = text.lines().zip(1..);
    while let Some((opening, line)) = lines.next() {
        if opening.starts_with('#') {
            section = opening.trim_start_matches(['#', ' ']);
        } else if let Some(language) = opening.trim_start().strip_prefix("```") {
            let indent = opening.len() - opening.trim_start().len();
            let inside = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
            let text = inside.map(|(text, _)| format!("{}\n", text.get(indent..).unwrap_or("")));
            blocks.push(Block { language: language.into(), section: section.into(), line, text: text.collect() });
        }
    }
    blocks
}

/// The blocks under these headings, of which each has at least one.
pub fn sections(page: &Path, headings: &[&str]) -> Vec<Block> {
    let mut blocks = blocks(page);
    blocks.retain(|block| headings.contains(&block.section.as_str()));
    for heading in headings {
        assert!(blocks.iter().any(|block| block.section == *heading), "{} has no {heading:?}", page.display());
    }
    blocks
}

/// Works through `blocks` in `folder`, which starts as a copy of `example`.
///
/// A YAML block is saved under the name in its first comment. A shell block is run with only these
/// `programs` and the system's own on its path, and must exit 0 unless it ends in `# exits 1`. A
/// text block is what the shell block before it prints.
pub fn follow(blocks: &[Block], example: &Path, folder: &Path, programs: &[&Path], kubeconfig: &Path) {
    let folders = programs.iter().map(|program| program.parent().unwrap());
    let path = std::env::join_paths(folders.chain(["/usr/bin", "/bin"].map(Path::new))).unwrap();
    let shell = |script: &str| {
        let mut command = Command::new("/bin/sh");
        command.args(["-ec", script]).current_dir(folder).env_clear();
        command.env("PATH", &path).env("KUBECONFIG", kubeconfig).env("HOME", folder).env("EXAMPLE", example);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.org");
        }
        command.output().unwrap()
    };
    assert!(shell(r#"cp -R "$EXAMPLE"/. ."#).status.success());

    let mut printed = String::new();
    for Block { language, line, text, .. } in blocks {
        match language.as_str() {
            "yaml" => {
                let (name, content) = text.strip_prefix("# ").unwrap().split_once('\n').unwrap();
                let file = folder.join(name);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, content).unwrap();
            }
            "sh" => {
                let output = shell(text);
                printed = String::from_utf8(output.stdout).unwrap();
                let errors = String::from_utf8(output.stderr).unwrap();
                let expected = i32::from(text.ends_with("# exits 1\n"));
                assert_eq!(output.status.code(), Some(expected), "line {line}:\n{text}{printed}{errors}");
            }
            "text" => assert_eq!(&printed, text, "line {line}"),
            other => panic!("line {line}: cannot follow a block of {other:?}"),
        }
    }
}
