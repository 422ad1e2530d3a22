//! The build script of each crate that calls the OS. It sets `cfg(linux)` on Linux, unless the `portable` feature asks
//! for the path that other systems take.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=../../linux_cfg.rs");
    println!("cargo::rustc-check-cfg=cfg(linux)");
    if var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") && var("CARGO_FEATURE_PORTABLE").is_err() {
        println!("cargo::rustc-cfg=linux");
    }
}
