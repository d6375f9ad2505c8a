//! Builds, tests and runs Wary.

fn main() {}
