//! Builds the workspace, and knows what each system calls the files that come of it.

use crate::{Result, cargo, succeed};
use std::path::PathBuf;

/// The programs and libraries of one build.
#[derive(Clone)]
pub struct Programs {
    pub folder: PathBuf,
    pub system: System,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    WindowsGnu,
    WindowsMsvc,
    Apple,
    /// Linux, and others that name their files as it does.
    Unix,
}

impl Programs {
    /// `flags` begin with `--workspace`. Without a target triple, the build is for this machine.
    pub fn build(flags: &[&str], is_release: bool, triple: Option<&str>) -> Result<Self> {
        let mut command = cargo();
        // Windows would not let Cargo replace this program while it runs.
        command.arg("build").args(flags);
        command.args(["--exclude", env!("CARGO_PKG_NAME")]);
        command.args(is_release.then_some("--release"));
        let mut folder = crate::target()?;
        if let Some(triple) = triple {
            command.args(["--target", triple]);
            folder.push(triple);
        }
        succeed(&mut command)?;
        Ok(Self {
            folder: folder.join(if is_release { "release" } else { "debug" }),
            system: triple.map_or(System::HERE, System::of),
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        let ending = if self.system.is_windows() { ".exe" } else { "" };
        self.folder.join(format!("{name}{ending}"))
    }

    pub fn library(&self, name: &str) -> PathBuf {
        self.folder.join(match self.system {
            System::WindowsGnu | System::WindowsMsvc => format!("{name}.dll"),
            System::Apple => format!("lib{name}.dylib"),
            System::Unix => format!("lib{name}.so"),
        })
    }

    /// The file that a linker needs in order to use a DLL. Other systems link with the library itself.
    pub fn import_library(&self, name: &str) -> Option<PathBuf> {
        let file = match self.system {
            System::WindowsGnu => format!("lib{name}.dll.a"),
            System::WindowsMsvc => format!("{name}.dll.lib"),
            System::Apple | System::Unix => return None,
        };
        Some(self.folder.join(file))
    }
}

impl System {
    const HERE: Self = cfg_select! {
        all(windows, target_env = "msvc") => Self::WindowsMsvc,
        windows => Self::WindowsGnu,
        target_vendor = "apple" => Self::Apple,
        _ => Self::Unix,
    };

    pub fn is_windows(self) -> bool {
        matches!(self, Self::WindowsGnu | Self::WindowsMsvc)
    }

    fn of(triple: &str) -> Self {
        if triple.ends_with("-windows-msvc") {
            Self::WindowsMsvc
        } else if triple.contains("-windows-") {
            Self::WindowsGnu
        } else if triple.contains("-apple-") {
            Self::Apple
        } else {
            Self::Unix
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    /// The compiler knows the names even for a target that is not installed.
    fn name_from_rustc(triple: &str, crate_type: &str) -> PathBuf {
        let mut rustc = Command::new("rustc");
        rustc.args(["-", "--print=file-names", "--crate-name=my_game"]);
        rustc.args(["--crate-type", crate_type, "--target", triple]);
        let said = rustc.stdin(Stdio::null()).output().unwrap().stdout;
        String::from_utf8(said).unwrap().trim().into()
    }

    #[test]
    fn files_are_named_as_the_compiler_names_them() {
        for triple in [
            "x86_64-pc-windows-gnu",
            "x86_64-pc-windows-msvc",
            "aarch64-pc-windows-gnullvm",
            "aarch64-apple-darwin",
            "x86_64-unknown-linux-gnu",
        ] {
            let programs = Programs {
                folder: PathBuf::new(),
                system: System::of(triple),
            };
            assert_eq!(programs.program("my_game"), name_from_rustc(triple, "bin"));
            assert_eq!(
                programs.library("my_game"),
                name_from_rustc(triple, "cdylib")
            );
        }
    }
}
