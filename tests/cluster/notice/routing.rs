//! `per`: one message for each team.

use std::thread::sleep;
use std::time::Duration;

use super::*;

const PER_TEAM: &str = "{apiVersion: kube-gc/v1, kind: Notifications, spec: {targets: [{name: teams, format: json, per: 'label:team', urlFromFile: 'hooks/{}'}]}}";

fn with_hooks(hooks: &[(&str, &Receiver)]) -> Scratch {
    let folder = Scratch::new();
    std::fs::create_dir(folder.join("hooks")).unwrap();
    folder.write("notify.yaml", PER_TEAM);
    for (team, receiver) in hooks {
        folder.write(&format!("hooks/{team}"), receiver.url());
    }
    folder
}

#[test]
fn each_team_hears_of_its_own_and_one_with_no_file_gets_no_notice() {
    let ns = overdue(&["nobodys"]);
    ns.seed(["ml", "web", "new"].map(|team| scratch(&format!("of-{team}")).label("team", team)));
    let [ml, web] = [(); 2].map(|()| Receiver::start());
    let folder = with_hooks(&[("ml", &ml), ("web", &web)]);

    let outcome = run(&ns).arg("--notify").arg(folder.join("notify.yaml")).exits(1);

    assert_eq!(stamped(&ns), set(["of-ml", "of-web"]));
    for (team, receiver, other) in [("ml", ml, "of-web"), ("web", web, "of-ml")] {
        let digest = receiver.only_message();
        assert!(digest["group"] == team && !digest.to_string().contains(other), "{digest}");
    }
    assert_hides_the_url(&outcome);
}

#[test]
fn a_slow_webhook_delays_no_other() {
    let ns = overdue(&[]);
    ns.seed(["a", "z"].map(|team| scratch(team).label("team", team)));
    let quick = std::sync::Arc::new(Receiver::start());
    let other = quick.clone();
    // It answers only once the other team has been told.
    let slow = Receiver::scripted(move |_| {
        let was_told = (0..100).any(|_| {
            sleep(Duration::from_millis(100));
            !other.posts().is_empty()
        });
        Answer::status(if was_told { 200 } else { 410 })
    });
    let folder = with_hooks(&[("a", &slow), ("z", &quick)]);

    run(&ns).arg("--notify").arg(folder.join("notify.yaml")).succeeds();

    assert_eq!(stamped(&ns), set(["a", "z"]));
}
