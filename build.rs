//! Rebuilds when a rule, a data file or a study changes, since all are built into the program.

fn main() {
    for folder in ["rules", "data", "scenarios"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
