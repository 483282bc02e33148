//! `--encrypt-to`, checked with the real `age`, and what an archive may show without it.

use std::os::unix::fs::PermissionsExt;

use super::*;

const ALL: &str = "collect: [{name: all, match: {kinds: [Pod, Secret], names: ['*']}, ttlAfterCreation: 0s}]";
const PASSWORD: &str = "hunter2";
const IN_BASE64: &str = "aHVudGVyMg==";

fn with_secrets() -> Site {
    let site = Site::new();
    let env =
        json!({"spec": {"containers": [{"name": "main", "image": "x", "env": [{"name": "P", "value": PASSWORD}]}]}});
    site.seed([
        done(pod("chatty").with(env)),
        secret("keys").with(json!({"data": {"password": IN_BASE64}})).annotation("token", "s3cr3t"),
    ]);
    site.kubelet.serve("chatty/main", Log::Generated(LINES_FOR_TWO_PARTS));
    site
}

fn encrypted_to(key: &AgeKey) -> Site {
    let site = with_secrets();
    let run = site.kube_gc("run --yes -v -o json").arg("--encrypt-to").arg(&key.public).spec(ALL).succeeds();
    assert_shows_nothing(&(run.stdout + &run.stderr));
    site
}

#[track_caller]
fn assert_shows_nothing(text: &str) {
    assert!([PASSWORD, IN_BASE64, "s3cr3t", "AGE-SECRET-KEY-1"].iter().all(|secret| !text.contains(secret)), "{text}");
}

#[test]
fn a_plain_archive_is_private_and_has_no_value_of_a_secrets_annotations() {
    let site = with_secrets();
    site.sweep(ALL, 0);

    for path in files_in(&site.folder()).keys() {
        for part in site.folder().join(path).ancestors().take_while(|it| it.starts_with(site.folder())) {
            assert_eq!(part.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", part.display());
        }
    }
    assert_shows_nothing(&site.text("secrets/keys/manifest.json"));
}

#[test]
fn age_opens_every_file_and_logs_and_secrets_come_back_with_the_key() {
    let key = AgeKey::generate();
    let site = encrypted_to(&key);

    let mut decrypted = String::new();
    for (path, content) in site.files().iter().filter(|(path, _)| path.starts_with(&site.ns.name)) {
        assert_shows_nothing(&String::from_utf8_lossy(content));
        match path.strip_suffix(".age") {
            Some(plain) => decrypted += &unzipped(plain, &key.decrypt(&site.folder().join(path))),
            None => assert!(path.ends_with("/record.json"), "{path}"),
        }
    }
    let log = generated_log(LINES_FOR_TWO_PARTS);
    assert!([PASSWORD, IN_BASE64, &log].iter().all(|part| decrypted.contains(part)));
    assert!(site.offline("logs chatty").arg("--identity").arg(&key.file).succeeds().stdout == log);
    let story = site.offline("why secret/keys").arg("--identity").arg(&key.file).succeeds().stdout;
    assert!(story.contains(&format!("--identity {}", key.file.display())), "{story}");

    let restore = site.kube_gc("restore --yes -v secret/keys").arg("--identity").arg(&key.file).succeeds();

    assert_shows_nothing(&(restore.stdout + &restore.stderr));
    let restored = site.ns.get("Secret/keys");
    assert_eq!([&restored["data"]["password"], &restored["metadata"]["annotations"]["token"]], [IN_BASE64, "s3cr3t"]);
}

#[test]
fn a_wrong_or_missing_key_names_the_one_that_is_wanted_and_creates_nothing() {
    let [key, other] = [(); 2].map(|()| AgeKey::generate());
    let site = encrypted_to(&key);

    for command in ["restore --yes --run last --rerun", "logs chatty"] {
        site.kube_gc(command).exits(2).complains(&key.public);
        site.kube_gc(command).arg("--identity").arg(&other.file).exits(2).complains(&key.public);
    }

    assert_eq!(site.ns.contents(), NOTHING);
}

#[test]
fn a_damaged_file_is_named_and_the_rest_is_restored() {
    let key = AgeKey::generate();
    let site = encrypted_to(&key);
    let (path, content) = site
        .files()
        .into_iter()
        .find(|(path, _)| path.contains("/pods/") && path.ends_with("manifest.json.age"))
        .unwrap();
    fs::write(site.folder().join(&path), &content[..content.len() - 1]).unwrap();

    let restore = site.kube_gc("restore --yes --run last --rerun").arg("--identity").arg(&key.file).exits(1);

    assert!(restore.stdout.contains(&path), "{}", restore.stdout);
    assert_eq!(site.ns.contents(), set(["Secret/keys"]));
}

#[test]
fn a_bad_recipient_stops_the_run_unquoted_and_a_file_of_them_may_be_saved_on_windows() {
    let site = with_secrets();
    let keys = [(); 2].map(|()| AgeKey::generate());
    let private = fs::read_to_string(&keys[0].file).unwrap().lines().last().unwrap().to_owned();
    let run = |recipient: &Path| site.kube_gc("run --yes").spec(ALL).arg("--encrypt-to").arg(recipient);

    for bad in [
        Path::new("age1nonsense"),
        Path::new(&private),
        &keys[0].file,
        Path::new("missing.txt"),
        &site.scratch.write("empty", "# none\n"),
    ] {
        assert_shows_nothing(&run(bad).exits(2).stderr);
    }
    assert_eq!(site.ns.contents().len(), 2);

    run(&site
        .scratch
        .write("team.txt", format!("\u{feff}# ours\r\n{} \r\n\r\n{}\r\n", keys[0].public, keys[1].public)))
    .succeeds();
    for key in &keys {
        site.offline("logs chatty --tail 1").arg("--identity").arg(&key.file).succeeds();
    }
}
