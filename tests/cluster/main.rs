//! Tests that run the real binary against a real control plane.
