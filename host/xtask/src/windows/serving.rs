//! Runs `serve`, fetches a map's files from it, and replaces a plugin that it has loaded.

use super::side::Side;
use crate::{Result, name_of};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

const MANIFEST: &str = "out/deathrun/crusher_hall/crusher_hall.manifest.json";
const PLUGIN: &str = "deathrun";
/// The name under which each answer is kept, and its path on the server.
const REQUESTS: [(&str, &str); 3] = [
    ("page.html", "/"),
    ("manifest.json", "/map/manifest"),
    ("map.glb", "/map/crusher_hall.glb"),
];

pub fn check(side: &Side) -> Result<()> {
    let mut serve = side.command(
        &side.programs.program("dotbsp"),
        &format!("serve {MANIFEST} --play --bots 3"),
    );
    let mut server = serve.stdout(Stdio::piped()).spawn()?;
    let outcome = visit(side, &mut server);
    server.kill()?;
    server.wait()?;
    outcome
}

fn visit(side: &Side, server: &mut Child) -> Result<()> {
    let mut greeting = String::new();
    BufReader::new(server.stdout.as_mut().ok_or("no output")?).read_line(&mut greeting)?;
    let (_, address) = greeting
        .split_once("http://")
        .ok_or("serve did not start")?;
    let address = address.trim_end().trim_end_matches('/');
    for (name, path) in REQUESTS {
        fs::write(
            side.folder.join("printed").join(name),
            fetch(address, path)?,
        )?;
    }
    replace_plugin(side)?;
    match server.try_wait()? {
        Some(status) => Err(format!("serve ended with {status}").into()),
        None => Ok(()),
    }
}

/// The new library is the old one with a byte added, as an equal file would be left untouched.
fn replace_plugin(side: &Side) -> Result<()> {
    let library = side.programs.library(PLUGIN);
    let (name, newer) = (name_of(&library), [fs::read(&library)?, vec![0]].concat());
    fs::create_dir(side.folder.join("plugins/newer"))?;
    fs::write(side.folder.join("plugins/newer").join(&name), &newer)?;
    side.dotbsp(&format!("plugin install plugins/newer/{name}"))?;
    if fs::read(side.folder.join("plugins").join(&name))? != newer {
        return Err(format!("{name} was not replaced").into());
    }
    Ok(())
}

fn fetch(address: &str, path: &str) -> Result<Vec<u8>> {
    let mut stream = TcpStream::connect(address)?;
    let request = format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    let mut answer = BufReader::new(stream);
    let head = answer.by_ref().lines().map_while(|line| line.ok());
    let head = Vec::from_iter(head.take_while(|line| !line.is_empty()));
    if !head.first().is_some_and(|status| status.contains(" 200 ")) {
        return Err(format!("serve answered {path} with {head:?}").into());
    }
    let mut body = Vec::new();
    answer.read_to_end(&mut body)?;
    Ok(body)
}
