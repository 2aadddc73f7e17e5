//! Rebuilds the crate when a file is added to the page. Cargo notices changes to existing files by itself.

fn main() {
    println!("cargo::rerun-if-changed=public");
}
