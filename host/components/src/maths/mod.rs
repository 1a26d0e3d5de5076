//! Entities that compute.

mod counter;
mod remap;
