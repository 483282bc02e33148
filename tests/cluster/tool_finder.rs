//! How the tests get their programs: from a folder, from conda-forge, or from a release.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::{Arc, Mutex};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use testbed::*;

/// A machine with an empty cache, and these stand-in installers on its PATH.
fn machine(installers: &[&str]) -> (Scratch, Finder) {
    let fake = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/fixtures/fake-conda");
    let scratch = Scratch::new();
    for name in installers {
        symlink(fake, scratch.join(name)).unwrap();
    }
    let finder = Finder {
        folder: None,
        cache: scratch.join("cache"),
        search_path: vec![scratch.path().to_owned()],
        announces: false,
    };
    (scratch, finder)
}

fn widget() -> Tool {
    Tool::conda("widget", "widgets").version("1.2")
}

fn contents(finder: &Finder, tool: &Tool) -> String {
    fs::read_to_string(finder.find(tool).unwrap()).unwrap()
}

/// A tool's release, at the same paths, on a file server on loopback.
struct Mirror {
    tool: Tool,
    files: Arc<Mutex<HashMap<String, Vec<u8>>>>,
}

impl Mirror {
    fn of(mut tool: Tool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let release = tool.release.as_mut().unwrap();
        for url in [&mut release.url, &mut release.checksum_url] {
            *url = format!("{origin}{}", url::Url::parse(url).unwrap().path());
        }
        let files = Arc::<Mutex<HashMap<String, Vec<u8>>>>::default();
        let served = files.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let url = format!("{origin}{}", head[0].split(' ').nth(1).unwrap());
                let file = served.lock().unwrap().get(&url).cloned();
                let (status, body) = file.map_or((404, Vec::new()), |body| (200, body));
                write!(stream, "HTTP/1.0 {status} -\r\n\r\n").unwrap();
                let _ = stream.write_all(&body);
            }
        });
        Self { tool, files }
    }

    /// In `checksums`, `DIGEST` and `FILE` stand for the download's.
    fn publish(&self, program: &str, checksums: &str) {
        let release = self.tool.release.clone().unwrap();
        let download = match &release.member {
            Some(member) => archive(&[("README.md", "read me"), (member, program)]),
            None => program.into(),
        };
        let digest = Sha256::digest(&download);
        let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let file = release.url.rsplit('/').next().unwrap();
        let checksums = checksums.replace("DIGEST", &digest).replace("FILE", file);
        let mut files = self.files.lock().unwrap();
        files.insert(release.url, download);
        files.insert(release.checksum_url, checksums.into());
    }
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn prefers_the_named_folder_and_installs_only_what_it_lacks() {
    let (scratch, mut finder) = machine(&["micromamba"]);
    scratch.write("mine/etcd", "my etcd");
    finder.folder = Some(scratch.join("mine"));
    assert_eq!(contents(&finder, &Tool::etcd()), "my etcd");
    assert!(!scratch.join("calls").exists());
    assert_eq!(contents(&finder, &widget()), "whole\n");
}

#[test]
fn refuses_a_named_folder_that_does_not_exist() {
    let (scratch, mut finder) = machine(&["micromamba"]);
    finder.folder = Some(scratch.join("typo"));
    let problem = finder.find(&widget()).unwrap_err();
    assert!(problem.starts_with("KUBE_GC_TEST_TOOLS names"), "{problem}");
}

#[test]
fn installs_once_from_conda_forge_alone_with_whichever_installer_is_there() {
    let all = ["micromamba", "mamba", "conda"];
    for first in 0..all.len() {
        let (scratch, finder) = machine(&all[first..]);
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| assert_eq!(contents(&finder, &widget()), "whole\n"));
            }
        });
        let expected = format!(
            "{} create --yes --quiet --override-channels --channel conda-forge --prefix {} \
             widgets=1.2\n",
            all[first],
            scratch.join("cache/widgets-1.2/env").display()
        );
        assert_eq!(fs::read_to_string(scratch.join("calls")).unwrap(), expected);
    }
}

#[test]
fn never_uses_an_install_that_was_cut_short() {
    let (scratch, finder) = machine(&["conda"]);
    let broken = scratch.write("broken", "");
    let problem = finder.find(&widget()).unwrap_err();
    assert!(problem.contains("the download was cut short"), "{problem}");

    fs::remove_file(broken).unwrap();
    assert_eq!(contents(&finder, &widget()), "whole\n");
}

#[test]
fn downloads_each_release_once_when_there_is_no_installer() {
    let (_scratch, finder) = machine(&[]);
    for (tool, checksums) in [
        (Tool::etcd(), "00ff  another.zip\nDIGEST  FILE\n"),
        (Tool::api_server(), "DIGEST"),
        (Tool::controller_manager(), "DIGEST"),
        (Tool::kubectl(), "DIGEST"),
        (Tool::helm(), "DIGEST  FILE\n"),
    ] {
        let program = format!("the real {}", tool.program);
        let mirror = Mirror::of(tool);
        mirror.publish(&program, checksums);
        let path = finder.find(&mirror.tool).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o755);

        mirror.publish("downloaded again", checksums);
        assert_eq!(contents(&finder, &mirror.tool), program);
    }
}

#[test]
fn keeps_nothing_of_a_download_whose_checksum_is_wrong_or_missing() {
    let (_scratch, finder) = machine(&[]);
    let mirror = Mirror::of(Tool::helm());
    for (checksums, complaint) in
        [("00ff  FILE", "checksum mismatch"), ("DIGEST  another.zip", "has no checksum for helm-")]
    {
        mirror.publish("damaged", checksums);
        let problem = finder.find(&mirror.tool).unwrap_err();
        assert!(problem.contains(complaint), "{problem}");
    }
    mirror.publish("sound", "DIGEST  FILE");
    assert_eq!(contents(&finder, &mirror.tool), "sound");
}

#[test]
fn says_what_to_install_when_every_source_fails() {
    let (_scratch, finder) = machine(&[]);
    for (tool, cause) in [(Mirror::of(Tool::etcd()).tool, "404"), (widget(), "only from conda-forge")] {
        let problem = finder.find(&tool).unwrap_err();
        for part in [&tool.program, cause, "micromamba", "KUBE_GC_TEST_TOOLS"] {
            assert!(problem.contains(part), "{part} is not in: {problem}");
        }
    }
}
