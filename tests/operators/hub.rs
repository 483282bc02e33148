//! The real JupyterHub with KubeSpawner, and what a kubelet and a provisioner would do for its users.

use reqwest::Method;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use testbed::*;
use url::Url;

use crate::source_file;

pub struct Hub<'a> {
    ns: &'a TestNamespace<'a>,
    process: Process,
    api: HubApi,
    /// Answers for every user's pod, as the Hub calls a server ready only once it speaks HTTP.
    _notebook: Receiver,
    _home: Scratch,
}

struct HubApi {
    client: Client,
    port: Port,
    token: String,
}

impl<'a> Hub<'a> {
    pub fn start(python: &Python, ns: &'a TestNamespace<'a>) -> Self {
        let home = Scratch::new();
        let notebook = Receiver::start();
        let api =
            HubApi { client: http_client(), port: Port::reserve(), token: format!("{:032x}", fastrand::u128(..)) };
        let mut command = python.module("jupyterhub", ns.plane, &home);
        command
            .arg("--config")
            .arg(source_file("jupyterhub_config.py"))
            .env("HUB_URL", api.url())
            .env("HUB_TOKEN", &api.token)
            .env("HUB_NAMESPACE", &ns.name)
            .env("HUB_SERVER_PORT", Url::parse(&notebook.url()).unwrap().port().unwrap().to_string());
        let mut process = Process::server(&mut command, &home.join("log"));
        process.wait_until_ready("JupyterHub", || api.read("users").is_some());
        Self { ns, process, api, _notebook: notebook, _home: home }
    }

    #[track_caller]
    pub fn add_user(&self, user: &str) {
        self.send(Method::POST, &format!("users/{user}"));
    }

    /// Returns the claim that the server's pod mounts, once the Hub calls the server ready.
    #[track_caller]
    pub fn start_server(&mut self, user: &str) -> Value {
        let ns = self.ns;
        let plane = self.ns.plane;
        let name = format!("jupyter-{user}");
        self.send(Method::POST, &format!("users/{user}/server"));
        self.process.wait_until_ready(&name, || plane.get("Pod", &ns.name, &name).is_some());

        let pod = ns.get(&format!("Pod/{name}"));
        let claim = pod["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"].as_str().unwrap();
        let bound = bound_claim(claim, "1Gi").in_namespace(&ns.name);
        plane.patch(&bound, json!({"spec": {"volumeName": bound["spec"]["volumeName"]}}));
        let claim = plane.patch_status(&bound, bound["status"].clone());
        plane.patch_status(&pod, pod.clone().running()["status"].take().with(json!({"podIP": "127.0.0.1"})));

        self.process.wait_until_ready(&name, || self.api.servers(user)[""]["ready"] == true);
        claim
    }

    #[track_caller]
    pub fn stop_server(&mut self, user: &str) {
        self.send(Method::DELETE, &format!("users/{user}/server"));
        self.process.wait_until_ready(&format!("the end of {user}'s server"), || self.api.servers(user) == json!({}));
    }

    pub fn is_serving(&self, user: &str) -> bool {
        self.api.servers(user)[""]["ready"] == true
    }

    #[track_caller]
    fn send(&self, method: Method, path: &str) {
        let status = self.api.request(method, path).send().unwrap().status();
        assert!(status.is_success(), "the Hub answered {status} for {path}; its log:\n{}", self.process.log());
    }
}

impl HubApi {
    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/hub/api/{path}", self.url())).bearer_auth(&self.token)
    }

    fn read(&self, path: &str) -> Option<Value> {
        self.request(Method::GET, path).send().ok()?.error_for_status().ok()?.json().ok()
    }

    /// By name. The default server's is empty, and a stopped one is left out.
    fn servers(&self, user: &str) -> Value {
        self.read(&format!("users/{user}")).unwrap_or_default()["servers"].take()
    }
}
