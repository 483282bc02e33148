//! Tells `why`'s object from the paths before it.
//!
//! `--from` takes every word up to the next flag, so in `why --from dump.json pod/x` it takes the object too.

use std::path::{Path, PathBuf};

use clap::{ArgMatches, Command};

/// Where on the command line the object's words and the paths stood. It adds no flag.
///
/// It must be flattened in before the fields `object` and `from`, since clap takes their values away as it fills them.
pub struct WordOrder {
    object: Vec<usize>,
    paths: Vec<usize>,
    /// For each path, whether it comes straight after a `--from`. Such a word is never the object.
    leads: Vec<bool>,
}

impl WordOrder {
    /// Moves words from the end of `paths` until `object` has a kind and a name.
    pub fn reclaim_object(&self, object: &mut Vec<String>, paths: &mut Vec<PathBuf>) {
        let mut words: Vec<_> = self.object.iter().copied().zip(object.drain(..)).collect();
        let spare = self.paths.iter().zip(&self.leads).enumerate().filter(|(_, (_, leads))| !**leads);
        for (index, (&place, _)) in spare.rev() {
            let Some(path) = paths.get(index) else { break };
            let is_wanted = match &words[..] {
                [] => true,
                [(_, word)] if !word.contains('/') => true,
                // `pod data/x` names a kind, a namespace and a name.
                [(later, word)] => place < *later && word.matches('/').count() == 1 && may_be_a_kind(path),
                _ => false,
            };
            if !is_wanted {
                break;
            }
            words.push((place, paths.remove(index).to_string_lossy().into_owned()));
        }
        words.sort();
        object.extend(words.into_iter().map(|(_, word)| word));
    }
}

/// A mistyped file must be reported as one.
fn may_be_a_kind(word: &Path) -> bool {
    let text = word.to_string_lossy();
    let is_like_a_path =
        text == "-" || text.contains('/') || [".json", ".yaml", ".yml"].iter().any(|end| text.ends_with(end));
    !is_like_a_path && !word.exists()
}

impl clap::FromArgMatches for WordOrder {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places = |id| matches.indices_of(id).into_iter().flatten().collect();
        let occurrences = matches.get_raw_occurrences("from").into_iter().flatten();
        let leads = occurrences.flat_map(|paths| (0..paths.len()).map(|index| index == 0)).collect();
        Ok(Self { object: places("object"), paths: places("from"), leads })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|order| *self = order)
    }
}

impl clap::Args for WordOrder {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
