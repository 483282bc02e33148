//! What these tests need beyond the control plane.

pub mod buildah;
pub mod checkout;
pub mod cluster;
pub mod kubelet;
pub mod permissions;
pub mod prometheus;
pub mod pushgateway;
pub mod render;
pub mod static_build;
