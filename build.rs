//! Sets `HANGTIME_METHOD` to a hash of the source, its data and the dependencies' versions, so that a rerun never reuses
//! what another method measured. No one has to remember to raise a version.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// `data/` has the ROM database, which can change a game's mapper.
const PARTS: [&str; 4] = ["src", "data", "Cargo.toml", "Cargo.lock"];

fn main() -> io::Result<()> {
    // Some ways of vendoring a library drop its lock file. The manifest pins the emulator and the solvers.
    for part in PARTS.into_iter().filter(|part| Path::new(part).exists()) {
        println!("cargo::rerun-if-changed={part}");
    }
    let method = method(Path::new("."))?;
    println!("cargo::rustc-env=HANGTIME_METHOD={method:016x}");
    // The fast core needs more of the stack in such a build.
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
    Ok(())
}

pub(crate) fn method(root: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for part in PARTS {
        add(&root.join(part), &mut hasher)?;
    }
    Ok(hasher.finish())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let mut paths = fs::read_dir(path)?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add(path, hasher))?;
    } else if path.is_file() {
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}
