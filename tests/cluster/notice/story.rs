//! A rule with `notice` is rolled out to two teams whose namespaces are full of overdue objects.

use super::*;

#[test]
fn each_team_is_warned_one_keeps_an_object_the_rest_go_and_one_comes_back() {
    let data = overdue(&["needed", "wanted-back"]);
    let web = overdue(&["forgotten"]);
    let plane = data.plane;
    let archive = Scratch::new();
    let [data_chat, web_chat] = [(); 2].map(|()| Receiver::start());
    let keys = [&data, &web].map(|ns| format!("format: slack, namespaces: {{include: [{}]}}", ns.name));
    let targets = Targets::new(&[(data_chat.url(), &keys[0]), (web_chat.url(), &keys[1])]);
    let sweep =
        || targets.told_by(run(&data).inside(&web)).arg("--events").arg("--archive").arg(archive.path()).succeeds();

    let first = sweep();

    assert_eq!(first.report().deletes(), NOTHING);
    assert_eq!(actions(&first), each(["needed", "wanted-back", "forgotten"], "stamp done"));
    let to_data = data_chat.only_slack_text();
    let to_web = web_chat.only_slack_text();
    let day = (now() + jiff::SignedDuration::from_hours(48)).to_string();
    for fact in ["testbed", "ConfigMap/needed", "ConfigMap/wanted-back", &day[..4], "created 90d", "test/old"] {
        assert!(to_data.contains(fact), "no {fact:?} in:\n{to_data}");
    }
    assert!(to_web.contains("ConfigMap/forgotten") && !to_web.contains("needed") && !to_data.contains("forgotten"));

    let listed = plane.kubectl().words("get configmaps -l kube-gc/notice -o name").inside(&data).succeeds().stdout;
    assert_eq!(listed, "configmap/needed\nconfigmap/wanted-back\n");
    let described = plane.kubectl().words("describe configmap needed").inside(&data).succeeds().stdout;
    for fact in ["kube-gc/delete-after", "Warning", "DeletionNotice", "test/old", "kube-gc/keep=true"] {
        assert!(described.contains(fact), "no {fact:?} in:\n{described}");
    }
    let command = to_data.lines().find_map(|line| line.strip_prefix("kubectl ")).unwrap();
    plane.kubectl().words(command).succeeds();

    let ahead = kube_gc("plan -o json --at +3d").spec(OLD_MAPS).inside(&data).succeeds().report().within(&data);
    assert_eq!(ahead.deletes(), set(["ConfigMap/wanted-back"]));
    assert_eq!(actions(&sweep()), map([("needed", "unstamp done")]));
    [&data, &web].iter().for_each(|ns| ns.age("47h"));
    assert_eq!(sweep().report().deletes(), NOTHING);
    [&data, &web].iter().for_each(|ns| ns.age("61m"));
    sweep();

    assert_eq!((data.contents(), web.contents()), (set(["ConfigMap/needed"]), NOTHING));
    assert_eq!((data_chat.posts().len(), web_chat.posts().len()), (1, 1));

    kube_gc("restore configmap/wanted-back --yes --archive").arg(archive.path()).inside(&data).succeeds();

    assert_eq!(data.get("ConfigMap/wanted-back")["data"], json!({"setting": "on"}));
    assert_eq!((actions(&sweep()), stamped(&data)), (BTreeMap::new(), NOTHING));
}
