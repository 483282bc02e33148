use serde_json::json;
use testbed::*;

use super::Reader;

#[test]
fn a_platform_team_limits_bounds_routes_and_pauses() {
    let plane = ControlPlane::borrow(Options::without_controllers());
    let [ml, web] = [("ml-train", "ml"), ("web", "web")].map(|(name, team)| {
        let ns = plane.namespace_named(name);
        plane.patch(&ns.itself(), json!({}).label("team", team));
        let marked = |name, age| {
            config_map(name).label("purpose", "scratch").annotation("kube-gc/keep", "true").created(ago(age))
        };
        ns.seed([
            config_map("trial").label("purpose", "experiment").created(ago("4d")),
            marked("hoarded", "60d"),
            marked("wanted", "20d"),
        ]);
        ns
    });
    let [chat, platform] = [(); 2].map(|()| Receiver::start());
    let secrets =
        [("webhooks/ml", &*chat.url()), ("platform/url", &platform.url()), ("platform/token", "Bearer t0ken\n")];
    let reader = Reader::of("docs/many-teams.md", &plane, &secrets);
    let [trial, hoarded, wanted] = ["ConfigMap/trial", "ConfigMap/hoarded", "ConfigMap/wanted"];

    reader.follows(&[
        "Limit a team's folder",
        "Bound what a mark can hold",
        "Tell each team in its own channel",
        "Pause everything",
    ]);
    assert_eq!((ml.contents(), chat.posts().len(), platform.posts().len()), (set([trial, hoarded, wanted]), 0, 0));
    assert!(ml.get(hoarded)["metadata"]["labels"]["kube-gc/notice"].is_null());

    reader.follows(&["Go on"]);
    assert_eq!((ml.contents(), web.contents()), (set([hoarded, wanted]), set([trial, hoarded, wanted])));
    let message = chat.only_slack_text();
    assert!(
        message.contains("hoarded in ml-train") && message.contains("mark") && !message.contains("in web"),
        "{message}"
    );
    let [digest] = &platform.posts()[..] else { panic!("{:?}", platform.posts()) };
    assert!(
        digest.headers.iter().any(|header| header.eq_ignore_ascii_case("authorization: Bearer t0ken")),
        "{digest:?}"
    );
    assert!(
        digest.body.to_string().contains(r#""web""#) && !digest.body.to_string().contains("ml-train"),
        "{digest:?}"
    );

    [&ml, &web].iter().for_each(|ns| ns.age("3d 1m"));
    reader.follows(&["Pause everything"]);
    assert_eq!(ml.contents(), set([hoarded, wanted]));
    reader.follows(&["Go on"]);
    assert_eq!((ml.contents(), web.contents()), (set([wanted]), set([trial, wanted])));
}
