use crate::harness::*;

fn orphans(entries: &str) -> Policy {
    collect(&format!("match: {{kinds: [Service], names: ['*']}}, owners: [{entries}], orphaned: {{minAge: 1h}}"))
}

fn service(name: &str) -> Object {
    object("Service", name)
}

fn record(kind: &str, version: u32, status: &str) -> Object {
    object(kind, &format!("sh.helm.release.v1.shop.v{version}"))
        .within("flux")
        .label("owner", "helm")
        .label("name", "shop")
        .label("status", status)
        .label("version", &version.to_string())
}

#[test]
fn an_orphan_goes_once_it_is_min_age_old() {
    let objects = [
        service("old").created("1h").label("job", "gone"),
        service("new").created("59m").label("job", "gone"),
        service("owned").label("job", "here"),
        service("unlinked"),
        job("here").succeeded("50d"),
    ];
    orphans("{kinds: [Job], nameInLabel: job}").plan(objects).is("old=Orphaned new=NotDue owned=OwnerExists").field(
        "new",
        "dueAt",
        "2026-03-01T12:01:00Z",
    );
}

#[test]
fn an_orphan_must_carry_the_link_of_every_entry() {
    let objects = [service("both").label("job", "x").label("app", "y"), service("one").label("job", "x")];
    orphans("{kinds: [Job], nameInLabel: job}, {kinds: [Pod], sameLabels: [app]}").plan(objects).deletes("both");
}

#[test]
fn an_owner_found_by_any_one_entry_is_enough() {
    let objects = [service("a").label("job", "x").label("app", "y"), pod("p").label("app", "y")];
    orphans("{kinds: [Job], nameInLabel: job}, {kinds: [Pod], sameLabels: [app]}").plan(objects).is("a=OwnerExists");
}

#[test]
fn an_owner_that_is_terminating_still_exists() {
    orphans("{kinds: [Job], nameInLabel: job}")
        .plan([service("a").label("job", "x"), job("x").terminating()])
        .is("a=OwnerExists");
}

#[test]
fn nothing_in_the_owner_references_of_an_orphan_may_exist() {
    let done = pod("done").succeeded("9d");
    let of = |name, owner: &Object| service(name).label("job", "gone").owned_by(owner);
    let objects =
        [of("run", &done), of("dangling", &pod("gone")), of("unfollowed", &object("Deployment", "web")), done];
    orphans("{kinds: [Job], nameInLabel: job}")
        .plan(objects)
        .is("run=OwnerExists dangling=Orphaned unfollowed=OwnerExists");
}

#[test]
fn an_orphan_does_not_count_as_its_own_owner() {
    orphans("{kinds: [Service], sameLabels: [app]}").plan([service("a").label("app", "x")]).is("a=Orphaned");
}

#[test]
fn a_named_owner_is_sought_in_every_namespace_unless_one_is_given() {
    for (named, expected) in
        [("web", "a=OwnerExists"), ("far/web", "a=OwnerExists"), ("ns/web", "a=Orphaned"), ("db", "a=Orphaned")]
    {
        orphans(&format!("{{kinds: [Deployment], named: {named}}}"))
            .plan([service("a"), object("Deployment", "web").within("far")])
            .is(expected);
    }
}

#[test]
fn a_release_exists_unless_its_numerically_highest_revision_is_uninstalled() {
    for kind in ["Secret", "ConfigMap"] {
        for (ninth, tenth, expected) in [
            ("superseded", "deployed", "a=OwnerExists"),
            ("uninstalled", "failed", "a=OwnerExists"),
            ("uninstalled", "pending-install", "a=OwnerExists"),
            ("superseded", "uninstalling", "a=OwnerExists"),
            ("deployed", "uninstalled", "a=Orphaned"),
        ] {
            orphans("{helmRelease: shop}")
                .plan([service("a"), record(kind, 10, tenth), record(kind, 9, ninth)])
                .is(expected);
        }
    }
}

#[test]
fn a_release_uninstalled_in_one_namespace_may_live_in_another() {
    let objects = [service("a"), record("Secret", 7, "uninstalled").within("ns"), record("Secret", 1, "deployed")];
    orphans("{helmRelease: shop}").plan(objects.clone()).is("a=OwnerExists");
    orphans("{helmRelease: ns/shop}").plan(objects).is("a=Orphaned");
}

#[test]
fn only_helms_own_records_of_that_name_make_a_release() {
    let objects = [
        service("a"),
        record("Secret", 1, "deployed").label("name", "other"),
        record("Secret", 2, "deployed").label("owner", "me"),
    ];
    orphans("{helmRelease: shop}").plan(objects).is("a=Orphaned");
}

#[test]
fn a_record_with_an_unreadable_revision_is_no_proof_of_absence() {
    let objects =
        [service("a"), record("Secret", 1, "uninstalled"), record("Secret", 2, "deployed").label("version", "two")];
    orphans("{helmRelease: shop}").plan(objects).deletes("");
}

#[test]
fn neither_a_scope_nor_the_namespace_flag_narrows_the_search_for_an_owner() {
    let owners = [
        ("{kinds: [Deployment], named: web}", object("Deployment", "web").within("far")),
        ("{helmRelease: shop}", record("Secret", 1, "deployed")),
    ];
    for (entry, owner) in owners {
        let workspace = orphans(entry).namespaces("include: [ns]").saved().cluster([service("a"), owner]);
        workspace.plan("-p policy.yaml").is("a=OwnerExists");
        workspace.plan("-p policy.yaml -n ns").is("a=OwnerExists");
    }
}

#[test]
fn an_owner_kind_that_the_dump_lacks_altogether_gets_a_notice() {
    orphans("{kinds: [Deployment], named: web}")
        .plan([service("a")])
        .is("a=Orphaned")
        .mentions("notices", "Deployment");
}

#[test]
fn a_label_link_that_no_possible_owner_carries_gets_a_warning() {
    let policy =
        collect("match: {kinds: [ConfigMap]}, orphaned: {minAge: 1h}, owners: [{kinds: [Job], sameLabels: [run]}]");
    let settings = object("ConfigMap", "settings").label("run", "a");
    policy
        .plan([settings.clone(), job("a").label("run-id", "a")])
        .warns("UnmetLink")
        .mentions("warnings", "p/r looks for owners by the labels [run], but no Job has those labels");
    policy.plan([settings.clone(), job("b").label("run", "b")]).warns("");
    policy.plan([settings]).warns("");
}

#[test]
fn an_annotation_links_only_by_what_could_be_a_name() {
    let rule = "match: {kinds: [Secret]}, owners: [{kinds: [Deployment], nameInAnnotation: example.org/of}], orphaned: {minAge: 1h}";
    let of = |name, owner| object("Secret", name).annotation("example.org/of", owner);
    let labelled = object("Secret", "labelled").label("example.org/of", "gone");
    collect(rule)
        .plan([
            object("Deployment", "web"),
            of("owned", "web"),
            of("left", "gone"),
            of("path", "ns/web"),
            of("empty", ""),
            labelled,
        ])
        .is("owned=OwnerExists left=Orphaned");
}

#[test]
fn a_value_that_could_be_no_objects_name_shows_no_owner_to_be_gone() {
    let labelled = |name, value| object("ConfigMap", name).label("job", value);
    collect("match: {kinds: [ConfigMap]}, owners: [{kinds: [Job], nameInLabel: job}], orphaned: {minAge: 1h}")
        .plan([labelled("orphan", "etl"), labelled("capitals", "My_Job"), labelled("empty", ""), job("other")])
        .deletes("orphan");
}

#[test]
fn an_owner_of_the_same_name_holds_only_its_namesake() {
    let rule = "match: {kinds: [ConfigMap], selector: of-a-job}, orphaned: {minAge: 1h}, owners: [{kinds: [Job], sameName: true}]";
    let map = |name| object("ConfigMap", name).label("of-a-job", "yes");
    collect(rule).plan([job("here"), map("here"), map("gone")]).deletes("gone");
}

#[test]
fn a_label_can_name_the_release() {
    let rule = "match: {kinds: [ConfigMap], selector: release}, orphaned: {minAge: 1h}, owners: [{helmReleaseInLabel: release}]";
    let map = |name, release| object("ConfigMap", name).within("flux").label("release", release);
    collect(rule)
        .plan([record("Secret", 1, "deployed"), map("installed", "shop"), map("left", "blog")])
        .deletes("left");
}
