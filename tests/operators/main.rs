//! Runs the real binary beside a real JupyterHub and Dask's real operator. They are installed from
//! PyPI and their Python from conda-forge, so this needs micromamba, mamba or conda.

mod cron_job;
mod dask;
mod hub;
mod python;

mod shared_namespace;
