//! What deleting some objects gives back, and the words for such amounts.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::numbers::listed;
use super::rows::Rows;
use crate::object::{Amounts, Holding, Kind, known};
use crate::snapshot::Id;
use crate::sweep::{Fate, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Freed {
    #[serde(flatten)]
    pub amounts: Amounts,
    /// The part of the storage that is of claims whose volumes were not read. It is freed unless they retain their disks.
    pub unconfirmed_storage_bytes: u64,
    /// Disks that stay although their claim or volume goes. They are not in `amounts`.
    pub retained_storage_bytes: u64,
    /// Disks that go into the recycle bin. They count in the run that frees them.
    pub recycle_bin_storage_bytes: u64,
}

/// Whether the objects have gone.
#[derive(Clone, Copy)]
pub enum Tense {
    Would,
    Did,
}

impl Freed {
    /// By all that a plan deletes or reclaims, or by what a run did or spared only as it was a dry run.
    pub(super) fn of(rows: &Rows) -> Self {
        Self::by_group(rows, Fate::is_as_planned, |_| ()).remove(&()).unwrap_or_default()
    }

    /// A claim and its volume have one disk, which counts once, in the group of the first.
    pub(super) fn by_group<Group: Ord>(
        rows: &Rows,
        counts: fn(Fate) -> bool,
        group: impl Fn(Id) -> Group,
    ) -> BTreeMap<Group, Self> {
        let plan = rows.plan;
        let snapshot = plan.snapshot();
        let is_done = |outcome: Option<&Outcome>| rows.swept.is_none() || outcome.is_some_and(|it| counts(it.fate));
        let is_freed = |id| plan.frees_its_disk(id) && is_done(rows.stamp_outcome(id));
        let ids = snapshot.ids().filter(|id| (plan.deletes(*id) && is_done(rows.outcome(*id))) || is_freed(*id));
        let mut groups = BTreeMap::<_, Self>::new();
        let mut volumes = HashSet::new();
        let holding = |id| snapshot.object(id).holding.as_deref();
        let volume_kind = Kind::of(known::VOLUME);
        for id in ids {
            let volume = match holding(id) {
                Some(Holding::Claim(claim)) => snapshot.find(&volume_kind, None, &claim.volume),
                _ => None,
            };
            let holder = volume.filter(|volume| holding(*volume).is_some()).unwrap_or(id);
            match holding(holder) {
                None => {}
                Some(Holding::Volume(_)) if !volumes.insert(holder) => {}
                Some(held) if is_freed(id) => groups.entry(group(id)).or_default().amounts += held.amounts(),
                Some(held) if plan.volume_to_keep(id).is_some() => {
                    let binned = &mut groups.entry(group(id)).or_default().recycle_bin_storage_bytes;
                    *binned = binned.saturating_add(held.amounts().storage_bytes);
                }
                Some(held) => groups.entry(group(id)).or_default().add(held),
            }
        }
        groups
    }

    /// A claim comes here only when its volume was not read.
    fn add(&mut self, held: &Holding) {
        match held {
            Holding::Volume(volume) if !volume.deletes_its_disk => {
                self.retained_storage_bytes = self.retained_storage_bytes.saturating_add(volume.bytes);
            }
            Holding::Claim(claim) => {
                self.amounts += held.amounts();
                self.unconfirmed_storage_bytes = self.unconfirmed_storage_bytes.saturating_add(claim.bytes);
            }
            Holding::Pod(_) | Holding::Volume(_) => self.amounts += held.amounts(),
        }
    }

    /// There are none when nothing was held.
    pub fn sentences(&self, tense: Tense) -> Vec<String> {
        let verb = match tense {
            Tense::Would => "Would free",
            Tense::Did => "Freed",
        };
        let freed = self.in_words().map(|amounts| format!("{verb} {amounts}."));
        let unconfirmed = (self.unconfirmed_storage_bytes > 0).then(|| {
            format!(
                "Volumes were not read. If they have the policy Retain, up to {} stays.",
                bytes(self.unconfirmed_storage_bytes)
            )
        });
        let retained = (self.retained_storage_bytes > 0).then(|| {
            format!(
                "Disks of {} are not freed, as their volumes have the policy Retain.",
                bytes(self.retained_storage_bytes)
            )
        });
        let binned = (self.recycle_bin_storage_bytes > 0).then(|| {
            format!("Disks of {} wait in the recycle bin, and are freed later.", bytes(self.recycle_bin_storage_bytes))
        });
        [freed, unconfirmed, retained, binned].into_iter().flatten().collect()
    }

    /// `8 GPUs, 1.5 CPUs, 64 GiB of memory and 500 GiB of storage`, without what is zero. `None` when all are.
    fn in_words(&self) -> Option<String> {
        let Amounts { cpu_millis, memory_bytes, gpus, storage_bytes } = self.amounts;
        let at_most = if self.unconfirmed_storage_bytes > 0 { "at most " } else { "" };
        let parts = [
            (gpus, format!("{} {}", indicatif::HumanCount(gpus), if gpus == 1 { "GPU" } else { "GPUs" })),
            (cpu_millis, format!("{} {}", cpus(cpu_millis), if cpu_millis == 1000 { "CPU" } else { "CPUs" })),
            (memory_bytes, format!("{} of memory", bytes(memory_bytes))),
            (storage_bytes, format!("{at_most}{} of storage", bytes(storage_bytes))),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|(amount, _)| *amount > 0).map(|(_, words)| words).collect();
        (!parts.is_empty()).then(|| listed(&parts))
    }
}

/// `0.25`, `12.5`, `1,200`.
pub fn cpus(millis: u64) -> String {
    match millis {
        0..1000 => format!("{}", millis as f64 / 1000.0),
        _ => rounded(millis, 1000),
    }
}

/// `512 B`, `500 GiB`, `20.5 TiB`.
pub fn bytes(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = bytes.checked_ilog(1024).unwrap_or(0);
    format!("{} {}", rounded(bytes, 1024u64.pow(power)), UNITS[power as usize])
}

/// The quotient, with one decimal if it is below 100 and not whole.
fn rounded(amount: u64, unit: u64) -> String {
    let nearest = |times: u128| ((u128::from(amount) * times + u128::from(unit / 2)) / u128::from(unit)) as u64;
    match amount / unit {
        0..100 if nearest(10) % 10 != 0 => format!("{}.{}", nearest(10) / 10, nearest(10) % 10),
        _ => indicatif::HumanCount(nearest(1)).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_written_in_the_largest_unit_that_fits() {
        let sizes = [0, 1023, 1536, 500 << 30, 1000 << 30, 21_000 << 30, u64::MAX].map(bytes);
        assert_eq!(sizes, ["0 B", "1,023 B", "1.5 KiB", "500 GiB", "1,000 GiB", "20.5 TiB", "16 EiB"]);
    }

    #[test]
    fn a_small_share_of_a_processor_is_not_rounded_away() {
        assert_eq!([1, 250, 1000, 12_540, 99_960, 1_200_400].map(cpus), ["0.001", "0.25", "1", "12.5", "100", "1,200"]);
    }

    #[test]
    fn amounts_leave_out_what_is_zero() {
        let all = Amounts { cpu_millis: 1000, memory_bytes: 1 << 30, gpus: 8, storage_bytes: 500 << 30 };
        let amounts = |amounts: &Amounts| Freed { amounts: *amounts, ..Freed::default() }.in_words();
        assert_eq!(amounts(&all).unwrap(), "8 GPUs, 1 CPU, 1 GiB of memory and 500 GiB of storage");
        assert_eq!(amounts(&Amounts::of_storage(1 << 40)).unwrap(), "1 TiB of storage");
        assert_eq!(amounts(&Amounts::default()), None);
    }
}
