//! RAR archives, through a program on PATH. It is asked only to print members, never to write
//! them to disk.

use crate::sources::{Fault, Members, Wanted, deliver};
use std::io::{self, Write};
use std::process::{Command, Stdio};

struct Tool {
    program: &'static str,
    list: &'static [&'static str],
    print: &'static [&'static str],
    /// The argument after the archive that selects a member.
    select: fn(&str) -> String,
}

const TOOLS: [Tool; 2] = [
    Tool {
        program: "unrar",
        list: &["lb", "-p-", "--"],
        print: &["p", "-inul", "-p-", "-@", "--"],
        select: str::to_owned,
    },
    Tool {
        // Windows comes with bsdtar, under the other name.
        program: if cfg!(windows) { "tar" } else { "bsdtar" },
        list: &["-tf"],
        print: &["-xqOf"],
        select: |name| {
            format!(
                "--include={}",
                name.replace('\\', "\\\\").replace('[', "\\[")
            )
        },
    },
];

/// An uncompressed map ends in a ZIP directory. Without this after it, bsdtar would take the whole file for that ZIP.
static PADDING: [u8; 1 << 16] = [0; 1 << 16];

/// The tools read only files. This one has no name, so that a run that is killed leaves nothing.
#[cfg(unix)]
struct Archive(std::fs::File);

/// Windows has no path to a file without a name.
#[cfg(not(unix))]
struct Archive(tempfile::TempPath);

pub(crate) fn members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    let archive = Archive::copy_of(bytes)?;
    let mut fault =
        "install unrar or bsdtar (Debian: libarchive-tools), or unpack it yourself".to_owned();
    for tool in &TOOLS {
        let Ok(listing) = tool.command(tool.list, &archive)?.output() else {
            continue;
        };
        if !listing.status.success() {
            fault = format!(
                "{} says: {}",
                tool.program,
                String::from_utf8_lossy(&listing.stderr).trim()
            );
            continue;
        }
        for name in String::from_utf8_lossy(&listing.stdout)
            .lines()
            .filter(|name| wanted.takes(name))
        {
            tool.print_member(&archive, name, wanted, members)?;
        }
        return Ok(());
    }
    Err(fault.into())
}

#[cfg(unix)]
impl Archive {
    fn copy_of(bytes: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(bytes)?;
        file.write_all(&PADDING)?;
        Ok(Self(file))
    }

    fn hand_to(&self, command: &mut Command) -> io::Result<()> {
        let mut file = self.0.try_clone()?;
        io::Seek::rewind(&mut file)?;
        command.arg("/dev/stdin").stdin(file);
        Ok(())
    }
}

#[cfg(not(unix))]
impl Archive {
    fn copy_of(bytes: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::Builder::new().suffix(".rar").tempfile()?;
        file.write_all(bytes)?;
        file.write_all(&PADDING)?;
        // A tool may be unable to open a file that is still open for writing.
        Ok(Self(file.into_temp_path()))
    }

    fn hand_to(&self, command: &mut Command) -> io::Result<()> {
        command.arg(&self.0).stdin(Stdio::null());
        Ok(())
    }
}

impl Tool {
    fn command(&self, arguments: &[&str], archive: &Archive) -> io::Result<Command> {
        let mut command = Command::new(self.program);
        archive.hand_to(command.args(arguments))?;
        Ok(command)
    }

    fn print_member(
        &self,
        archive: &Archive,
        name: &str,
        wanted: Wanted,
        members: Members,
    ) -> Result<(), Fault> {
        let mut command = self.command(self.print, archive)?;
        let mut child = command
            .arg((self.select)(name))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = child.stdout.take().ok_or("no output")?;
        // A checksum fault shows only in the exit status, after the bytes.
        deliver(
            name,
            0,
            output,
            wanted,
            &mut |name, contents| match child.wait() {
                Ok(status) if status.success() || contents.is_err() => members(name, contents),
                _ => members(name, Err(format!("{} failed on it", self.program).into())),
            },
        );
        Ok(())
    }
}
