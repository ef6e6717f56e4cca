//! Checks the fast core.
