//! RAR archives, through a program on PATH. It is asked only to print members, never to write
//! them to disk.

use crate::sources::{Fault, Members, Wanted, deliver};
use std::io::Write;
use std::path::Path;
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

pub(crate) fn members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    let mut archive = tempfile::Builder::new().suffix(".rar").tempfile()?;
    archive.write_all(bytes)?;
    // An uncompressed map ends in a ZIP directory, and bsdtar would take the whole file for that ZIP.
    archive.write_all(&[0; 1 << 16])?;
    // On Windows, a tool may be unable to open a file that is still open for writing.
    let archive = archive.into_temp_path();
    let mut fault =
        "install unrar or bsdtar (Debian: libarchive-tools), or unpack it yourself".to_owned();
    for tool in &TOOLS {
        let Ok(listing) = tool.command(tool.list, &archive).output() else {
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

impl Tool {
    fn command(&self, arguments: &[&str], archive: &Path) -> Command {
        let mut command = Command::new(self.program);
        command.args(arguments).arg(archive).stdin(Stdio::null());
        command
    }

    fn print_member(
        &self,
        archive: &Path,
        name: &str,
        wanted: Wanted,
        members: Members,
    ) -> Result<(), Fault> {
        let mut command = self.command(self.print, archive);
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
