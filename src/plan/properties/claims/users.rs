//! `InUse` and `Mentioned`: what holds, what does not, and in which order a user and what it uses go.

use crate::plan::properties::case::{Case, cases};
use crate::plan::properties::kubernetes::{Delete, gone_after, reach};
use crate::plan::properties::oracle::{How, Need};
use crate::plan::properties::planning::Request;
use crate::plan::properties::references::Way;
use crate::plan::properties::rules::Collect;
use crate::plan::properties::tally::Tally;
use crate::plan::triggers::TimerKind;
use crate::plan::{Guard, Reason};

fn every_way_to_refer() -> impl Iterator<Item = How> {
    let how = |way: Way| if way.is_only_a_mention() { How::Mentions(way) } else { How::Refers(way) };
    Way::ALL.into_iter().map(how).chain([How::HasToken])
}

#[test]
fn nothing_that_stays_is_left_without_something_that_it_uses() {
    let mut ways = Tally::new();
    let mut users = Tally::new();
    for case in cases() {
        let gone = case.gone_after(&case.outcome);
        for (index, verdict, rule) in case.judged(&case.outcome) {
            let mut needs = case.oracle().needs_at_stake(index, rule);
            needs.retain(|need| !gone.contains(&need.user));
            if verdict.reason.is_due() {
                assert!(needs.is_empty(), "{needs:?}, {}", case.explain(&case.outcome, index));
            } else if let ([only, rest @ ..], Reason::Held(Guard::InUse | Guard::Mentioned)) =
                (&needs[..], verdict.reason)
                && rest.iter().all(|need| need.user == only.user)
            {
                ways.add(only.how);
                users.add((case.things[only.user].kind, case.things[only.user].is_running()));
            }
        }
    }
    ways.assert_met(every_way_to_refer().chain([How::IsSelected]));
    users.assert_met([("Pod", true), ("Pod", false), ("Job", true)]);
    users.assert_met(["Deployment", "ReplicaSet", "CronJob"].map(|kind| (kind, false)));
}

/// The objects that a timer wants and that are held as `InUse` or `Cascade`, with nothing but users to hold them.
fn held_by_users_alone(case: &Case) -> Vec<(usize, &Collect)> {
    let oracle = case.oracle();
    let may_be_in_doubt = case.things.iter().any(|thing| thing.lacks_finish_time);
    let held = case.judged(&case.outcome).filter(|(index, verdict, rule)| {
        matches!(verdict.reason, Reason::Held(Guard::InUse | Guard::Mentioned | Guard::Cascade))
            && !rule.is_threshold()
            && !may_be_in_doubt
            && oracle.vetoes(*index, rule).is_empty()
            && !oracle.taken_along(*index, rule).into_iter().any(|below| oracle.may_have_to_stay(below))
    });
    held.map(|(index, _, rule)| (index, rule)).collect()
}

/// Objects that use each other can only go together, so this looks for the largest set that could.
/// A user must be able to go first, which one that would only follow the held object cannot.
#[test]
fn a_user_that_goes_in_the_same_plan_holds_nothing() {
    let mut freed_from = Tally::new();
    for case in cases() {
        let oracle = case.oracle();
        let mut could_go = held_by_users_alone(case);
        let gone = case.gone_after(&case.outcome);
        could_go.retain(|(index, _)| !gone.contains(index));
        loop {
            let together: Vec<_> = could_go.iter().map(|(index, _)| *index).collect();
            could_go.retain(|(index, rule)| {
                let lost = oracle.taken_along(*index, rule).into_iter().chain([*index]);
                let mut needs = lost.flat_map(|used| oracle.needs_of(used));
                let with_it = gone_after(&case.things, [Delete { target: *index, orphans: rule.orphans }]);
                let is_over = |Need { user, used, how }| {
                    let goes_anyway = how != How::IsSelected && (gone.contains(&user) || together.contains(&user));
                    !rule.heeds(how.guard()) || goes_anyway || (used != *index && with_it.contains(&user))
                };
                needs.all(is_over)
            });
            if could_go.len() == together.len() {
                break;
            }
        }
        if let Some((index, _)) = could_go.first() {
            panic!("held for nothing: {}", case.explain(&case.outcome, *index));
        }
        let needs = case.due(&case.outcome).flat_map(|(index, rule)| oracle.needs_at_stake(index, rule));
        let fates = needs.filter_map(|need| case.outcome.verdicts.get(&need.user));
        freed_from.extend(fates.map(|verdict| verdict.reason));
    }
    freed_from.assert_met([Reason::Due(TimerKind::AfterCreation), Reason::WithOwner]);
}

/// The requests that are sure to precede the one at this place, in each of the orders that a sweep follows.
fn ahead_of(case: &Case, place: usize) -> [(&'static str, Vec<Delete>); 2] {
    let requests = &case.outcome.requests;
    let this = &case.outcome.requests[place];
    let pick = |is_ahead: &dyn Fn(usize, &Request) -> bool| {
        let is_with_it = |other: &Request| other.group == this.group;
        let picked = requests.iter().enumerate().filter(|(at, other)| is_with_it(other) || is_ahead(*at, other));
        picked.map(|(_, other)| other.delete).collect()
    };
    let stops_it = |other: &Request| {
        reach(vec![other.group], |group| case.outcome.followed_by[group].clone()).contains(&this.group)
    };
    [("queue", pick(&|at, _| at < place)), ("ties", pick(&|_, other| stops_it(other)))]
}

#[test]
fn a_user_goes_before_what_it_uses() {
    let mut ways = Tally::new();
    for case in cases() {
        for (place, request) in case.outcome.requests.iter().enumerate() {
            let index = request.delete.target;
            let needs = case.oracle().needs_at_stake(index, case.rules.get(&case.outcome.verdicts[&index].rule));
            if needs.is_empty() {
                continue;
            }
            for (order, deletes) in ahead_of(case, place) {
                let gone = gone_after(&case.things, deletes);
                let late = needs.iter().find(|Need { user, used, .. }| gone.contains(used) && !gone.contains(user));
                assert!(late.is_none(), "{late:?} by {order}, {}", case.explain(&case.outcome, index));
            }
            ways.extend(needs.iter().filter(|need| need.used == index).map(|need| need.how));
        }
    }
    // A bound volume never goes in the same plan as its claim, and no rule takes a Gadget.
    let can_go_first = |how: &How| {
        !matches!(how, How::Refers(Way::IsBoundTo) | How::Mentions(Way::NamesInAField | Way::NamesFromAfar))
    };
    ways.assert_met(every_way_to_refer().filter(can_go_first));
}

#[test]
fn only_what_something_that_stays_mentions_is_held_as_mentioned() {
    let mut ways = Tally::new();
    for case in cases() {
        for index in case.outcome.with_reason(|reason| reason == Reason::Held(Guard::Mentioned)) {
            let needs = case.oracle().needs_of(index);
            let names_it = |user: &usize| case.things[*user].uses.is_some_and(|it| it.target == index);
            let mut users = (0..case.things.len()).filter(names_it);
            let stays = |user: usize| {
                case.things[user].exists && !case.outcome.verdicts.get(&user).is_some_and(|it| it.reason.is_due())
            };
            let is_by_a_threshold = case.rules.get(&case.outcome.verdicts[&index].rule).is_threshold();
            assert!(is_by_a_threshold || users.any(stays), "{}", case.explain(&case.outcome, index));
            ways.extend(needs.iter().map(|need| need.how));
        }
    }
    ways.assert_met([Way::NamesInAnArgument, Way::NamesInAField, Way::NamesFromAfar].map(How::Mentions));
}
