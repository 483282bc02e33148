//! A policy-driven garbage collector for Kubernetes.
