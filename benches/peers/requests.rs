//! What a whole run asks of the server, counted by a proxy.

use std::collections::BTreeMap;

use testbed::proxy::{Proxy, Request, Verb};

use crate::fleet::{THRESHOLD, busy_applications, deletes_in, plane_with};
use crate::{Settings, figures, kube_gc};

pub fn counted(settings: &Settings) {
    let applications = settings.scaled(THRESHOLD / 10);
    let plane = plane_with(busy_applications(applications));
    let proxy = Proxy::start(&plane, Request::forward);

    let outcome = kube_gc("run --yes -p builtin:default -o json").kubeconfig(proxy.kubeconfig()).succeeds();

    let owners = applications.div_ceil(10);
    let objects = deletes_in(&outcome);
    assert_eq!(objects, owners * 12);
    let requests = proxy.requests();
    let with = |verb| requests.iter().filter(move |request| request.verb == verb);
    let mut lists = BTreeMap::<_, u32>::new();
    for list in with(Verb::List).filter(|request| !request.continues_a_list()) {
        *lists.entry(&list.path).or_default() += 1;
    }
    let rereads = with(Verb::Get).filter(|request| request.resource == "pods").count();
    let [discovery, pages, gets, deletes, watches, fences] =
        [Verb::Discover, Verb::List, Verb::Get, Verb::Delete, Verb::Watch, Verb::AskVersion]
            .map(|verb| with(verb).count());
    println!("  {} pods; {objects} objects to delete, under {owners} owners", applications * 10);
    println!(
        "  {discovery} discovery requests, {} kinds in {pages} pages, {gets} GETs, {deletes} DELETEs",
        lists.len()
    );
    println!("  {watches} watch requests, and {fences} lists of one item that show a watch to be current");
    let of_pods = lists.into_iter().filter(|(path, _)| path.ends_with("/pods")).map(|(_, times)| times);
    figures::at_most("lists of pods in any one scope, with the search", of_pods.max().unwrap().into(), 2.0);
    figures::at_most("DELETEs for each object", deletes as f64 / objects as f64, 1.0);
    figures::at_most("re-reads for each owner of twelve dependents", rereads as f64 / owners as f64, 1.0);
}
