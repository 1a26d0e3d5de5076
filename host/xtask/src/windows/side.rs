//! One of the two builds, and the folder in which it works.

use crate::programs::Programs;
use crate::{Result, copy_folder, copy_into, godot, name_of};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Side {
    pub programs: Programs,
    /// Both sides name everything by the same relative paths from here.
    pub folder: PathBuf,
}

impl Side {
    pub fn new(programs: Programs, folder: PathBuf) -> Result<Self> {
        for name in ["defs", "printed", "samples"] {
            fs::create_dir_all(folder.join(name))?;
        }
        copy_into(godot::plugin_files(&programs)?, &folder.join("plugins"))?;
        copy_folder(Path::new("games"), &folder.join("games"))?;
        let side = Self { programs, folder };
        if side.is_windows() {
            side.give_games_windows_line_ends()?;
        }
        Ok(side)
    }

    pub fn is_windows(&self) -> bool {
        self.programs.system.is_windows()
    }

    /// `line` is split at its spaces.
    pub fn command(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        if self.is_windows() {
            command = wine();
            command.arg(program);
        }
        command.args(line.split(' ')).current_dir(&self.folder);
        command.envs([
            ("DOTBSP_STORE", "mapsrc/store"),
            ("DOTBSP_DEFS", "defs"),
            ("DOTBSP_GAMES", "games"),
            ("DOTBSP_PLUGINS", "plugins"),
            // A busy machine must not make the sides differ.
            ("DOTBSP_PLUGIN_TIMEOUT", "600"),
        ]);
        command
    }

    /// Runs a program, which must succeed, and returns its standard output.
    pub fn run(&self, program: &Path, line: &str) -> Result<String> {
        let mut command = self.command(program, line);
        let launcher = command.get_program().display().to_string();
        let system = if self.is_windows() { "Wine" } else { "Linux" };
        println!("{system}: {} {line}", name_of(program));
        let ran = command.output();
        let ran = ran.map_err(|error| format!("{launcher}: {error}"))?;
        let [output, errors] = [&ran.stdout, &ran.stderr].map(|it| String::from_utf8_lossy(it));
        if !ran.status.success() {
            return Err(format!("it ended with {}:\n{output}{errors}", ran.status).into());
        }
        Ok(output.into_owned())
    }

    pub fn dotbsp(&self, line: &str) -> Result<String> {
        self.run(&self.programs.program("dotbsp"), line)
    }

    /// Runs `dotbsp` with `--json`, and keeps the answer under a name, for the comparison.
    pub fn record(&self, name: &str, line: &str) -> Result<()> {
        let answer = self.dotbsp(&format!("{line} --json"))?;
        let file = self.folder.join(format!("printed/{name}.json"));
        // A path is printed with its system's separator.
        Ok(fs::write(file, answer.replace(r"\\", "/"))?)
    }

    /// As Git for Windows checks out a team's repository by default.
    fn give_games_windows_line_ends(&self) -> Result<()> {
        let games = self.folder.join("games");
        for file in crate::files_under(&games)? {
            if let Ok(text) = fs::read_to_string(games.join(&file)) {
                fs::write(games.join(file), text.replace('\n', "\r\n"))?;
            }
        }
        Ok(())
    }
}

pub fn wine() -> Command {
    Command::new(std::env::var_os("WINE").unwrap_or("wine".into()))
}
