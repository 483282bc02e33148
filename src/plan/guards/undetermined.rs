//! What is not known keeps: an object stays while another guard might hold it if everything had been read.

use super::blind_spots::BlindSpots;
use super::{Check, Deletion, Pin, Pins, Strength};
use crate::plan::facts::{Facts, helm, spread};
use crate::plan::needs::Needs;
use crate::policy::Ignorable;
use crate::snapshot::{Consequence, Doubt, Id, IdMap};

#[derive(Clone, Debug)]
pub struct Undetermined(pub Doubt);

/// For an owner, why it cannot be told whether something below it has a pin.
pub struct DoubtsBelow {
    blind_spots: BlindSpots,
    of_any_rule: IdMap<Doubt>,
    of_uses: IdMap<Doubt>,
    of_mentions: IdMap<Doubt>,
}

impl Check for Undetermined {
    const PINS: &[Pin] = &[];

    fn check(deletion: &Deletion) -> impl IntoIterator<Item = Self> {
        let facts = deletion.facts;
        let id = deletion.id;
        let below = &deletion.below.doubts;
        let cascades = deletion.cascades();
        let heeds_uses = deletion.heeds(Ignorable::InUse);
        let heeds_mentions = deletion.heeds(Ignorable::Mentioned);
        let of_its_own = doubt_about_itself(facts, id).or_else(|| doubt_about_its_volume(facts, id));
        let doubts = [
            of_its_own.as_ref(),
            deletion.linked.find_map("a doubt", |owner| facts.ancestry.doubts.get(&owner)),
            facts.users.doubts.get(&id).filter(|_| heeds_uses),
            below.blind_spots.below(facts, id).or(below.of_any_rule.get(&id)).filter(|_| cascades),
            below.of_uses.get(&id).filter(|_| cascades && heeds_uses),
            facts.users.mentioners.doubts.get(&id).filter(|_| heeds_mentions),
            below.of_mentions.get(&id).filter(|_| cascades && heeds_mentions),
        ];
        // A read that failed says more than one that was left out because of it.
        let most_telling = doubts.into_iter().flatten().min_by_key(|doubt| doubt.is_for_a_read_not_made());
        most_telling.cloned().or_else(|| helm::doubt(deletion.case)).map(Self)
    }

    fn strength(&self) -> Strength {
        Strength::Doubtful
    }
}

impl DoubtsBelow {
    pub fn new(facts: &Facts, pins: &Pins) -> Self {
        let up = |id| facts.graph.above(id);
        let carried_up = |doubt: &dyn Fn(Id) -> Option<Doubt>| {
            let of_dependent = |id| Some((id, doubt(id)?.so(Consequence::DependentCannotBeJudged(id))));
            let doubtful = facts.graph.dependents().filter_map(of_dependent);
            spread(doubtful.flat_map(|(id, doubt)| up(id).map(move |owner| (owner, doubt.clone()))), up)
        };
        let of_any_rule = |id| {
            let of_its_own = doubt_about_itself(facts, id).or_else(|| doubt_about_its_volume(facts, id));
            of_its_own.or_else(|| facts.forecast.perhaps_pending.get(&id).cloned())
        };
        Self {
            blind_spots: BlindSpots::new(facts, pins),
            of_any_rule: carried_up(&of_any_rule),
            of_uses: carried_up(&|id| facts.users.doubts.get(&id).cloned()),
            of_mentions: carried_up(&|id| facts.users.mentioners.doubts.get(&id).cloned()),
        }
    }
}

/// Why it cannot be told whether the object is marked, preserved or active.
pub fn doubt_about_itself(facts: &Facts, id: Id) -> Option<Doubt> {
    let object = facts.object(id);
    facts.doubt_about_state(object).or_else(|| {
        let doubt = facts.namespace_of(object).as_ref().err();
        doubt
            .or_else(|| facts.halted.get(object.home()?))
            .or(facts.ancestry.doubts.get(&id))
            .or(facts.preserved.doubts.get(&id))
            .cloned()
    })
}

/// Why it cannot be told whether a claim's volume has a keep mark.
fn doubt_about_its_volume(facts: &Facts, id: Id) -> Option<Doubt> {
    let list = Needs::list_of_volumes(facts.snapshot, facts.object(id))?;
    let malformed = || facts.doubt_about_state(facts.object(facts.volume_of(id)?));
    let doubt = facts.doubt_left_by_a_look(&list, facts.snapshot.coverage(&list)).or_else(malformed)?;
    Some(doubt.so(Consequence::MarkOnItsVolumeUnknown))
}
