//! The program as a user runs it. One binary, with a module for each topic, keeps link time down.

mod analyze;
mod fetch;
mod paper;
mod support;
