use crate::harness::*;

const BOUNDED: &str =
    "match: {kinds: [ConfigMap, Job], selector: '!other'}, ttlAfterCreation: 7d, notice: 2d, maxDelay: 30d";

fn map(name: &str, age: &str) -> Object {
    object("ConfigMap", name).created(age)
}

#[test]
fn a_mark_holds_until_the_delay_has_passed_and_then_a_notice_starts() {
    let marked = |name, age| map(name, age).marked_keep();
    let put_off = map("put-off", "60d").annotation("kube-gc/expires", "2030-01-01");
    let plan = collect(BOUNDED).plan([marked("held", "20d"), marked("near", "36d"), marked("over", "60d"), put_off]);
    plan.deletes("").acts("near=stamp over=stamp put-off=stamp").field("held", "reason", "MarkedKeep");
    plan.mentions("objects", "p/r");
}

#[test]
fn without_the_key_a_mark_holds_for_ever() {
    let rule = BOUNDED.replace(", maxDelay: 30d", "");
    collect(&rule).plan([map("over", "900d").marked_keep()]).is("over=MarkedKeep").acts("");
}

#[test]
fn a_mark_below_the_object_runs_out_too() {
    let owner = job("owner").created("60d").succeeded("59d");
    let below = pod("below").label("other", "yes").succeeded("59d").owned_by(&owner).marked_keep();
    collect(BOUNDED).plan([owner, below]).deletes("").acts("owner=stamp");
}

#[test]
fn a_preserve_rule_helms_mark_and_a_mark_on_the_namespace_hold_as_ever() {
    let old = |name| map(name, "900d");
    let objects = [
        old("preserved").label("audit", "yes"),
        old("helms").annotation("helm.sh/resource-policy", "keep"),
        namespace("marked").marked_keep(),
        old("inside").within("marked"),
    ];
    collect(BOUNDED)
        .preserve("audit", "match: {kinds: [ConfigMap], selector: audit}")
        .plan(objects)
        .deletes("")
        .acts("");
}

#[test]
fn it_needs_a_notice() {
    let silent = collect(&BOUNDED.replace("notice: 2d, ", "")).saved();
    silent.run("validate -p policy.yaml").refuses(&["policy.yaml:", "maxDelay", "notice"]);
}

#[test]
fn only_a_notice_that_said_so_ends_a_mark() {
    let noticed = |name| {
        let marked = map(name, "60d").marked_keep();
        let stamp = format!("{}@{}", marked.json["metadata"]["uid"].as_str().unwrap(), ago("3d"));
        marked
            .annotation("kube-gc/noticed", &stamp)
            .annotation("kube-gc/noticed-by", "p")
            .label("kube-gc/notice", "pending")
    };
    let told = noticed("told").annotation("kube-gc/mark-runs-out", "true");
    collect(BOUNDED).plan([told, noticed("untold")]).deletes("told").acts("untold=stamp");
}
