//! `dotbsp serve` as a process, and clients on its socket.

use crate::{Ran, Sandbox};
use dotbsp_world::replicate::{Figure, Packet, Record, Replica};
use dotbsp_world::{EntityId, Event};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(120);

/// It is stopped when this is dropped.
pub struct Served {
    pub process: Child,
    stdout: BufReader<ChildStdout>,
    /// Such as `127.0.0.1:4000`.
    pub host: String,
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    pub replica: Replica,
    pub player: EntityId,
    /// The tick of the last clock notice.
    pub clock: u64,
    pub packets: Vec<Packet>,
    pub bytes: usize,
}

impl Served {
    pub fn start(sandbox: &Sandbox, manifest: &Path, flags: &str) -> Self {
        let mut command = sandbox.command(&["serve"]);
        command.arg(manifest).args(flags.split_whitespace());
        // A test reads its clients in turn, and on a busy machine one may wait long.
        if !flags.contains("--idle-timeout") {
            command.args(["--idle-timeout", "3600"]);
        }
        let process = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = process.spawn().unwrap();
        let (mut stdout, mut line) = (
            BufReader::new(process.stdout.take().unwrap()),
            String::new(),
        );
        stdout.read_line(&mut line).unwrap();
        let mut served = Self {
            process,
            stdout,
            host: line.split('/').nth(3).unwrap_or_default().to_owned(),
        };
        assert!(!served.host.is_empty(), "{:?}", served.ended());
        served
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.host)
    }

    /// Connects, and reads nothing.
    pub fn connect(&self) -> Client {
        self.connect_as("")
    }

    /// `greeting` is the query by which a page gives its name, its secret and its ticket.
    fn connect_as(&self, greeting: &str) -> Client {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let address = format!("ws://{}/socket?{greeting}", self.host);
        Client {
            socket: tungstenite::client(address, stream).unwrap().0,
            replica: Replica::default(),
            player: EntityId(0),
            clock: 0,
            packets: Vec::new(),
            bytes: 0,
        }
    }

    /// Connects, and reads the snapshot.
    pub fn join(&self) -> Client {
        self.join_as("")
    }

    pub fn join_as(&self, greeting: &str) -> Client {
        let mut client = self.connect_as(greeting);
        client.until("clock");
        client
    }

    /// Waits for it to end by itself.
    pub fn ended(&mut self) -> Ran {
        let [mut stdout, mut stderr] = [String::new(), String::new()];
        self.stdout.read_to_string(&mut stdout).unwrap();
        let errors = self.process.stderr.as_mut().unwrap();
        errors.read_to_string(&mut stderr).unwrap();
        Ran {
            status: self.process.wait().unwrap().code(),
            stdout,
            stderr,
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Client {
    pub fn ask(&mut self, json: &str) {
        self.socket.send(Message::text(json)).unwrap();
    }

    /// Takes in one message, and gives it if it is a notice. The error is why the line has closed.
    pub fn hear(&mut self) -> Result<Value, String> {
        let message = self.socket.read().map_err(|error| error.to_string())?;
        self.bytes += message.len();
        match message {
            Message::Binary(bytes) => self.packets.push(self.replica.apply(&bytes).unwrap()),
            Message::Close(frame) => return Err(frame.unwrap().reason.to_string()),
            Message::Ping(_) => {}
            other => {
                let notice: Value = serde_json::from_slice(&other.into_data()).unwrap();
                self.player = notice["welcome"].as_u64().map_or(self.player, EntityId);
                self.clock = notice["clock"]["tick"].as_u64().unwrap_or(self.clock);
                return Ok(notice);
            }
        }
        Ok(Value::Null)
    }

    /// Reads up to the next notice of this kind.
    pub fn until(&mut self, kind: &str) -> Value {
        std::iter::repeat_with(|| self.hear().unwrap())
            .find_map(|notice| notice.get(kind).cloned())
            .unwrap()
    }

    /// Reads until something holds, and panics if it does not within two minutes.
    #[track_caller]
    pub fn until_it(&mut self, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(Instant::now() < deadline, "it never came to that");
            self.hear().unwrap();
        }
    }

    /// Its own.
    pub fn body(&self) -> Figure {
        self.replica.things()[&self.player].body.unwrap()
    }

    /// The text of a fact, if it has been sent that.
    pub fn fact(&self, subject: Option<EntityId>, name: &str) -> Option<String> {
        let mut facts = self.replica.facts(subject);
        Some(facts.find(|(known, _)| *known == name)?.1.to_string())
    }

    /// The events of one kind that it has been sent, oldest first.
    pub fn events(&self, kind: &str) -> Vec<&Event> {
        let records = self.packets.iter().flat_map(|packet| &packet.records);
        let events = records.filter_map(|record| match record {
            Record::Event(event) if event.kind == kind => Some(event),
            _ => None,
        });
        events.collect()
    }

    pub fn until_tick(&mut self, tick: u64) {
        while self.clock < tick {
            self.until("clock");
        }
    }

    /// Of a paused world.
    pub fn step(&mut self) {
        self.ask("\"step\"");
        self.until_tick(self.clock + 1);
    }

    /// Reads to the end, and gives the reason.
    pub fn dropped(mut self) -> String {
        std::iter::repeat_with(|| self.hear())
            .find_map(Result::err)
            .unwrap()
    }
}
