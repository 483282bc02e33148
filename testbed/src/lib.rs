//! A real Kubernetes control plane on loopback, and the means to fill it and run programs on it.
//!
//! Everything blocks, and panics with an explanation when it fails.
//!
//! ```ignore
//! let ns = ControlPlane::shared().namespace("example");
//! ns.seed([pod("old").succeeded(ago("2d")), pod("busy").running()]);
//! let report = Invocation::new(binary)
//!     .inside(&ns)
//!     .words("run --yes -p builtin:default -o json")
//!     .succeeds()
//!     .report()
//!     .within(&ns);
//! assert_eq!(report.results(), map([("Pod/old", "deleted")]));
//! assert_eq!(ns.contents(), set(["Pod/busy"]));
//! ```

mod access;
mod age;
mod api;
mod crd;
mod etcd;
mod finder;
mod invocation;
mod kubelet;
mod loan;
mod manifest;
mod namespace;
mod objects;
mod padding;
pub mod page;
mod plane;
mod port;
mod process;
pub mod proxy;
mod python;
mod receiver;
mod release;
mod report;
mod s3;
mod scratch;
mod seed;
mod servers;
mod status;
mod terminal;
mod time;
mod tls;
mod tool;
mod workloads;

pub use access::{ADMIN, USERS, User};
pub use age::AgeKey;
pub use api::{Api, Reply, Resource};
pub use crd::{SHARED_CRDS, crd};
pub use finder::Finder;
pub use invocation::{Invocation, Outcome, Running};
pub use kubelet::{GENERATED_LINE_BYTES, Kubelet, Log, generated_line};
pub use manifest::{Manifest, bound_claim, config_map, id, job, object, pod, secret, service};
pub use namespace::TestNamespace;
pub use padding::padded;
pub use plane::{ControlPlane, Options};
pub use port::Port;
pub use process::Process;
pub use python::Python;
pub use receiver::{Answer, Post, Receiver};
pub use release::Release;
pub use report::{NOTHING, Report, each, map, set};
pub use s3::S3;
pub use scratch::Scratch;
pub use status::Status;
pub use terminal::Terminal;
pub use time::{ago, now, wait_for, wait_until};
pub use tls::{Certificates, http_client};
pub use tool::{Tool, kubernetes_version};
pub use workloads::{job_with_pod, spark_application, tf_job, with_an_ephemeral_claim};
