//! `init`.

mod files;
mod policies;
mod saved_survey;

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use self::files::{File, Installation};
use self::policies::Chosen;
use self::saved_survey::SavedSurvey;
use super::exit::{Exit, Failure};
use super::{flags, terminal};
use crate::printable::Printable;
use crate::report::notices::shell_word;
use crate::report::text::{BOLD, COMMAND};

#[derive(clap::Args)]
#[command(mut_arg("given", |arg| arg.help("Also copy this policy file, folder or builtin:NAME; repeats")))]
pub struct Args {
    /// The folder to write. No file in it is overwritten
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// Add the built-in policies that collect the findings in this output of "survey -o json"
    #[arg(long, value_name = "FILE")]
    survey: Option<PathBuf>,
    /// The image that the CronJob runs
    #[arg(long, default_value = concat!("kube-gc:", env!("CARGO_PKG_VERSION")), value_parser = image)]
    image: String,
    #[command(flatten)]
    policies: flags::Policies,
}

/// It goes into YAML and into a workflow's shell, so nothing else is let through.
fn image(text: &str) -> Result<String, String> {
    let is_sound = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:@".contains(c));
    is_sound.then(|| text.to_owned()).ok_or("that is not an image; write it as REGISTRY/PATH:TAG".into())
}

impl Args {
    pub fn execute(self) -> Result<Exit, Failure> {
        let survey =
            self.survey.as_deref().map(SavedSurvey::read).transpose().map_err(Failure::bad_input)?.unwrap_or_default();
        let chosen = Chosen::of(&self.policies.given, &survey.policies)?;
        let files = files::all(&Installation { chosen: &chosen, image: &self.image, namespaces: &survey.namespaces })?;
        write_all(&self.folder, &files).map_err(|cause| Failure::bad_input(format!("{cause}; nothing was written")))?;
        terminal::print(|out| self.tell(&chosen, &survey, out)).map(|()| Exit::Done)
    }

    fn tell(&self, chosen: &Chosen, survey: &SavedSurvey, out: &mut impl Write) -> io::Result<()> {
        let folder = shell_word(&self.folder.display().to_string());
        let folder = Printable(&folder);
        let names = Vec::from_iter(chosen.set.names.keys().map(String::as_str)).join(", ");
        writeln!(out, "{BOLD}Wrote {folder}{BOLD:#}, with the policies {}.", Printable(&names))?;
        if !survey.namespaces.is_empty() {
            writeln!(out, "Like the survey, the CronJob covers only {}.", survey.namespaces.join(", "))?;
        }
        let destructive = chosen.what_destroys_data();
        if !destructive.is_empty() {
            writeln!(out, "\n{BOLD}These rules can destroy data:{BOLD:#}")?;
            destructive.iter().try_for_each(|line| writeln!(out, "  {}", Printable(line)))?;
            writeln!(out, "Before you go live, add a webhook for the notices and an archive to restore from.")?;
        }
        writeln!(
            out,
            "\nInstall it in dry-run mode, and then follow its README.md:\n  {COMMAND}kubectl apply -k {folder}{COMMAND:#}"
        )
    }
}

/// All of them, or none.
fn write_all(folder: &Path, files: &[File]) -> Result<(), String> {
    let paths = Vec::from_iter(files.iter().map(|file| folder.join(&file.path)));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(format!("{} exists, and init never overwrites a file; name another folder", taken.display()));
    }
    let mut new_folders =
        Vec::from_iter(paths.iter().flat_map(|path| path.ancestors().skip(1)).filter(|it| !it.exists()));
    let mut written = Vec::new();
    for (path, file) in paths.iter().zip(files) {
        let created = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| OpenOptions::new().write(true).create_new(true).open(path));
        written.extend(created.is_ok().then_some(path));
        if let Err(error) = created.and_then(|mut out| out.write_all(file.text.as_bytes())) {
            written.into_iter().for_each(|path| drop(fs::remove_file(path)));
            new_folders.sort();
            new_folders.into_iter().rev().for_each(|path| drop(fs::remove_dir(path)));
            return Err(format!("cannot write {}: {error}", path.display()));
        }
    }
    Ok(())
}
