//! Each service gets a body in its own form and within its limits, in which names are only text.

use super::*;

const FORMATS: [&str; 4] = ["slack", "teams", "discord", "json"];

/// The one post that each format's target gets.
fn posts_of(run: Invocation, keys: &str, exit: i32) -> [Post; 4] {
    let receivers = FORMATS.map(|_| Receiver::start());
    let keys = FORMATS.map(|format| format!("format: {format}, {keys}"));
    let targets: Vec<_> = receivers.iter().zip(&keys).map(|(receiver, keys)| (receiver.url(), keys.as_str())).collect();
    Targets::new(&targets).told_by(run).exits(exit);
    receivers.map(|receiver| <[Post; 1]>::try_from(receiver.posts()).unwrap()).map(|[post]| post)
}

/// What a reader sees in each chat service. It asserts that all of that is sent as plain text, and fits.
fn chat_texts([slack, teams, discord, _]: &[Post; 4]) -> [String; 3] {
    let plain = |part: &Value, kind: &str| {
        assert_eq!(part["type"], kind);
        part["text"].as_str().unwrap().to_owned()
    };
    let sections = slack.body["blocks"].as_array().unwrap().iter().map(|block| plain(&block["text"], "plain_text"));
    let sections: Vec<_> = sections.inspect(|text| assert!(text.chars().count() <= 3_000)).collect();
    assert!(sections.len() <= 50 && slack.body["mrkdwn"] == false);

    let attachment = &teams.body["attachments"][0];
    assert_eq!(attachment["contentType"], "application/vnd.microsoft.card.adaptive");
    assert!(teams.body.to_string().encode_utf16().count() * 2 <= 28_000);
    let runs =
        attachment["content"]["body"].as_array().unwrap().iter().map(|block| plain(&block["inlines"][0], "TextRun"));

    let content = discord.body["content"].as_str().unwrap();
    assert!(content.encode_utf16().count() <= 2_000 && discord.path.ends_with("?wait=true"));
    assert_eq!(discord.body["allowed_mentions"], json!({"parse": []}));
    let code = content.strip_prefix("```text\n").unwrap().strip_suffix("\n```").unwrap();
    [sections.join("\n"), runs.collect::<Vec<_>>().join("\n"), code.to_owned()]
}

#[test]
fn a_long_digest_is_cut_to_fit_and_counts_the_rest() {
    let ns = overdue(&[]);
    ns.seed((0..520).map(|n| scratch(&format!("{n:03}-{}", "x".repeat(249)))));
    ns.seed((0..40).map(|n| pod(&format!("{n:03}-{}", "y".repeat(249))).succeeded(ago("3d"))));

    let posts = posts_of(run(&ns).words("-p builtin:terminated-pods"), "events: [notice, deleted]", 0);

    for text in chat_texts(&posts) {
        let listed = text.lines().filter(|line| line.starts_with("- ConfigMap/")).count();
        let rest = format!("- and {0} more, of which {0} in {1}", 520 - listed, ns.name);
        assert!(
            listed > 0 && text.contains(&rest) && text.contains("520 objects to be deleted, 40 objects deleted"),
            "{text}"
        );
        assert!(text.contains("kube-gc/keep=true") && text.contains("-l kube-gc/notice"), "{text}");
    }
    let notice = &posts[3].body["notice"];
    assert_eq!(
        (&notice["total"], &notice["omitted"], notice["objects"].as_array().unwrap().len()),
        (&json!(520), &json!(20), 500)
    );
    assert_eq!(stamped(&ns).len(), 520);
}

#[test]
fn no_name_becomes_a_mention_a_link_or_markup() {
    let ns = overdue(&[]);
    let names = [
        "<!channel> @everyone <@U1>",
        "``` [pay](evil.example)",
        "{{DATE(2026-01-01T00:00:00Z)}} <at>x",
        "it's; rm -rf $HOME",
    ];
    ns.seed(names.map(|name| object("rbac.authorization.k8s.io/v1", "Role", name)));
    let spec = "collect: [{name: roles, match: {kinds: [Role], names: ['*']}, ttlAfterCreation: 1d, notice: 2d}]";

    let posts = posts_of(kube_gc("run --yes").spec(spec).inside(&ns), "events: [notice]", 0);

    for text in chat_texts(&posts) {
        assert!(
            !text.contains(['<', '>', '@', '`', '[']) && !text.contains("{{") && text.contains("everyone"),
            "{text}"
        );
    }
    let objects = posts[3].body["notice"]["objects"].as_array().unwrap();
    assert_eq!(set(objects.iter().map(|it| it["name"].as_str().unwrap())), set(names));
    for object in objects {
        let shell = Invocation::new("/bin/sh").on(ns.plane).env("PATH", Tool::kubectl().path().parent().unwrap());
        shell.args(["-c", object["keepCommand"].as_str().unwrap()]).succeeds();
    }
    let plan = kube_gc("plan -o json").spec(spec).inside(&ns).succeeds().report();
    assert_eq!(Vec::from_iter(plan.keep_reasons().into_values()), ["MarkedKeep"; 4]);
}

#[test]
fn only_a_notice_for_data_that_no_archive_holds_says_so() {
    let ns = overdue(&["notes"]);
    ns.seed([object("v1", "Secret", "token")]);
    let warns_about = |kind: &str| {
        let spec = format!(
            "collect: [{{name: old, match: {{kinds: [{kind}], names: [notes, token]}}, ttlAfterCreation: 1d, notice: 2d}}]"
        );
        let posts = posts_of(kube_gc("run --yes").spec(&spec).inside(&ns), "events: [notice]", 0);
        chat_texts(&posts).map(|text| text.contains("cannot be restored afterwards"))
    };
    assert_eq!([warns_about("ConfigMap"), warns_about("Secret")], [[false; 3], [true; 3]]);
}

#[test]
fn a_message_leads_with_data_names_all_of_that_and_gives_the_description_and_commands_that_work() {
    let ns = overdue(&["a-map"]);
    let claims = Vec::from_iter((0..120).map(|n| format!("data-{n:03}-{}", "x".repeat(60))));
    ns.seed(claims.iter().map(|name| bound_claim(name, "1Gi").label("purpose", "scratch")));
    let spec = OLD_MAPS
        .replace("[ConfigMap]", "[ConfigMap, PersistentVolumeClaim]")
        .replace("name: old,", "name: old, description: Scratch space is for a week.,");
    let receivers = FORMATS.map(|_| Receiver::start());
    let keys = FORMATS.map(|format| format!("format: {format}"));
    let targets = Vec::from_iter(receivers.iter().zip(&keys).map(|(receiver, keys)| (receiver.url(), keys.as_str())));

    Targets::new(&targets).told_by(kube_gc("run --yes").spec(&spec).inside(&ns)).succeeds();

    for posts in receivers.each_ref().map(Receiver::posts) {
        let text: String = posts.iter().map(|post| post.body.to_string()).collect();
        assert!(
            claims.iter().all(|name| text.contains(name)) && text.contains("Scratch space is for a week."),
            "{text}"
        );
        assert!(text.find("a-map").is_none_or(|map| Some(map) > text.find(&claims[119])));
        assert!(posts[0].headers.iter().any(|header| header.starts_with("user-agent: kube-gc/")));
    }
    let discord =
        Vec::from_iter(receivers[2].posts().iter().map(|post| post.body["content"].as_str().unwrap().to_owned()));
    assert!(discord.len() > 1 && discord.iter().all(|text| text.encode_utf16().count() <= 2_000));
    assert_eq!(
        run_the_commands(ns.plane, &discord.concat())
            .map(|output| output.lines().filter(|line| line.contains("data-")).count()),
        [1, 120]
    );
}

/// The output of the command that keeps, and of the one that lists.
fn run_the_commands(plane: &ControlPlane, message: &str) -> [String; 2] {
    let commands = message.lines().filter_map(|line| line.strip_prefix("kubectl "));
    Vec::from_iter(commands.map(|words| plane.kubectl().words(words).succeeds().stdout)).try_into().unwrap()
}

#[test]
fn the_commands_for_a_helm_release_work() {
    let ns = overdue(&[]);
    let chart = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/fixtures/shop");
    ns.plane.helm_deploying(&format!("install shop {chart}")).inside(&ns).succeeds();
    let spec =
        "collect: [{name: old, match: {kinds: [Release.helm.sh], names: [shop]}, ttlAfterCreation: 1s, notice: 2d}]";
    let receiver = Receiver::start();
    Targets::one(&receiver, "format: slack").told_by(kube_gc("run --yes").spec(spec).inside(&ns)).succeeds();

    let [_, listed] = run_the_commands(ns.plane, &receiver.only_slack_text());

    assert!(listed.contains("shop"), "{listed}");
    let plan = kube_gc("plan -o json --at +3d").spec(spec).inside(&ns).succeeds().report().within(&ns);
    assert_eq!(plan.keep_reasons(), map([("Release/shop", "MarkedKeep")]));
}

#[test]
fn a_202_from_teams_counts_and_is_not_called_a_delivery() {
    let ns = overdue(&["old"]);
    let receiver = Receiver::scripted(|_| Answer::status(202));

    let outcome = Targets::one(&receiver, "format: teams").told_by(run(&ns)).succeeds().complains("does not show that");

    assert_eq!((outcome.stderr.contains("delivered"), stamped(&ns)), (false, set(["old"])));
}
