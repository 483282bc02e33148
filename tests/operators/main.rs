//! Runs the real binary beside a real JupyterHub and Dask's real operator. They are installed from
//! PyPI and their Python from conda-forge, so this needs micromamba, mamba or conda.

mod cron_job;
mod dask;
mod hub;

mod shared_namespace;

/// A file of this folder.
fn source_file(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/operators").join(name)
}
