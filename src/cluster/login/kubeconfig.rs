//! Finds the kubeconfig files, and looks names up in them. The first file that has a name wins.

use std::env;
use std::fs::File;
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use kube::config::{AuthInfo, Cluster, Context, Kubeconfig};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::LoginError;
use crate::cluster::causes;
use crate::yaml;

/// In the entries that it returns, no setting is `""` and no path is relative to its file.
pub struct Kubeconfigs(Vec<(PathBuf, Kubeconfig)>);

/// Where a user is written down.
#[derive(Clone)]
pub struct UserEntry {
    pub file: PathBuf,
    pub name: String,
}

/// Empty only when none is named, and the home folder has none.
pub fn find(named: Option<&Path>) -> Result<Vec<PathBuf>, LoginError> {
    if let Some(path) = named {
        return Ok(vec![path.to_owned()]);
    }
    let Some(list) = env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) else {
        let default = env::home_dir().map(|home| home.join(".kube").join("config"));
        return Ok(default.into_iter().filter(|path| path.symlink_metadata().is_ok()).collect());
    };
    let files: Vec<_> = env::split_paths(&list).filter(|path| path.exists()).collect();
    if files.is_empty() {
        let path = list.to_string_lossy().into_owned();
        return Err(LoginError::Unreadable { path, cause: "KUBECONFIG names no file that exists".into() });
    }
    Ok(files)
}

impl Kubeconfigs {
    pub fn read(files: &[PathBuf]) -> Result<Self, LoginError> {
        let read = |path: &PathBuf| match parse(path) {
            Ok(kubeconfig) => Ok((path.clone(), kubeconfig)),
            Err(cause) => Err(LoginError::Unreadable { path: path.display().to_string(), cause }),
        };
        files.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn unreadable(&self, cause: String) -> LoginError {
        LoginError::Unreadable { path: self.paths(), cause }
    }

    /// The context that is asked for, or else the first `current-context` that is not empty.
    pub fn context(&self, asked: Option<&str>) -> Result<(String, Context), LoginError> {
        let current = self.0.iter().filter_map(|(_, file)| file.current_context.as_deref());
        let wanted = asked.into_iter().chain(current).find(|name| !name.is_empty());
        let contexts = || self.0.iter().flat_map(|(_, file)| &file.contexts);
        let Some(found) = contexts().find(|context| Some(&*context.name) == wanted) else {
            let mut known = Vec::new();
            for name in contexts().map(|context| &*context.name) {
                if !known.contains(&name) {
                    known.push(name);
                }
            }
            return Err(LoginError::NoContext {
                path: self.paths(),
                wanted: wanted.map_or("current context".into(), |name| format!("context {name:?}")),
                known: if known.is_empty() { "none".into() } else { known.join(", ") },
            });
        };
        Ok((found.name.clone(), found.context.clone().unwrap_or_default()))
    }

    pub fn cluster(&self, name: &str) -> Option<Cluster> {
        self.0.iter().find_map(|(path, file)| {
            let named = file.clusters.iter().find(|cluster| cluster.name == name)?;
            let mut cluster = without_empty_settings(named.cluster.clone().unwrap_or_default());
            resolve(&mut cluster.certificate_authority, path);
            Some(cluster)
        })
    }

    pub fn user(&self, name: &str) -> Option<(UserEntry, AuthInfo)> {
        self.0.iter().find_map(|(path, file)| {
            let named = file.auth_infos.iter().find(|user| user.name == name)?;
            let mut user = without_empty_settings(named.auth_info.clone().unwrap_or_default());
            for setting in [&mut user.client_certificate, &mut user.client_key, &mut user.token_file] {
                resolve(setting, path);
            }
            // A bare name, such as `aws`, is looked for on the PATH.
            if let Some(plugin) = &mut user.exec
                && plugin.command.as_ref().is_some_and(|command| command.contains(MAIN_SEPARATOR))
            {
                resolve(&mut plugin.command, path);
            }
            Some((UserEntry { file: path.clone(), name: name.to_owned() }, user))
        })
    }

    fn paths(&self) -> String {
        self.0.iter().map(|(path, _)| path.display().to_string()).collect::<Vec<_>>().join(", ")
    }
}

fn parse(path: &Path) -> Result<Kubeconfig, String> {
    let text = File::open(path).map(yaml::as_utf8).and_then(io::read_to_string).map_err(|error| error.to_string())?;
    // Only the first line: the parser goes on to quote the file, which holds credentials.
    Kubeconfig::from_yaml(&text).map_err(|error| causes(&error).lines().next().unwrap_or_default().to_owned())
}

/// kubectl cannot tell `token: ""` from no `token`, and likewise for every other setting.
fn without_empty_settings<T: Serialize + DeserializeOwned>(entry: T) -> T {
    let Ok(serde_json::Value::Object(mut settings)) = serde_json::to_value(&entry) else { return entry };
    settings.retain(|_, value| *value != "");
    serde_json::from_value(settings.into()).unwrap_or(entry)
}

fn resolve(setting: &mut Option<String>, kubeconfig: &Path) {
    if let Some((path, folder)) = setting.as_mut().zip(kubeconfig.parent()) {
        *path = folder.join(&path).to_string_lossy().into_owned();
    }
}
