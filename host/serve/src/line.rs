//! One client's socket, and the limits on what it may send and leave unread.

use crate::message::{Notice, Request};
use crate::pings::Pings;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde::Deserialize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep_until, timeout_at};

pub(crate) const LONGEST_MESSAGE: usize = 2048;
/// A client may send this many at once, and this many more each second.
const MESSAGES: f64 = 1000.0;
/// The bytes that may wait for a client.
const BACKLOG: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineId(u64);

/// What a page says of itself in the socket's address. Each part may be empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Greeting {
    /// The same after a reload of its tab, which then gets its seat back.
    pub ticket: String,
    /// The same each time that its browser joins. The player's lasting id follows from it.
    pub secret: String,
    pub name: String,
}

/// What happens on a socket, for the authority to act on.
pub(crate) enum News {
    Joined(LineId, Greeting, Outbox),
    Asked(LineId, Request),
    /// With the reason, if it was dropped.
    Left(LineId, Option<String>),
}

/// Takes messages for one client, and never waits.
#[derive(Clone)]
pub(crate) struct Outbox {
    queue: mpsc::UnboundedSender<(usize, Message)>,
    backlog: Arc<AtomicUsize>,
    hang_up: watch::Sender<String>,
}

impl Outbox {
    pub fn packet(&self, bytes: &[u8]) {
        self.send(bytes.len(), Message::Binary(bytes.to_vec().into()));
    }

    pub fn notice(&self, notice: &Notice) {
        let text = serde_json::to_string(notice).expect("notices are plain data");
        self.send(text.len(), Message::Text(text.into()));
    }

    pub fn hang_up(&self, why: &str) {
        self.hang_up.send_replace(why.to_owned());
    }

    fn send(&self, size: usize, message: Message) {
        if self.backlog.fetch_add(size, Ordering::Relaxed) > BACKLOG {
            self.hang_up("it did not keep up with the map");
        } else {
            _ = self.queue.send((size, message));
        }
    }
}

/// Serves one client until it leaves or is dropped.
pub(crate) async fn attend(
    mut socket: WebSocket,
    greeting: Greeting,
    idle_limit: Duration,
    news: Sender<News>,
) {
    static LINES: AtomicU64 = AtomicU64::new(0);
    let id = LineId(LINES.fetch_add(1, Ordering::Relaxed));
    let (queue, waiting) = mpsc::unbounded_channel();
    let (hang_up, mut hung_up) = watch::channel(String::new());
    let outbox = Outbox {
        queue,
        backlog: Arc::default(),
        hang_up,
    };
    _ = news.send(News::Joined(id, greeting, outbox.clone()));

    let pass_on = |request| _ = news.send(News::Asked(id, request));
    let why = tokio::select! {
        ended = converse(&mut socket, waiting, &outbox.backlog, idle_limit, pass_on) => ended.err(),
        _ = hung_up.changed() => Some(outbox.hang_up.borrow().clone()),
    };
    _ = news.send(News::Left(id, why.clone()));
    let frame = why.map(|why| CloseFrame {
        code: close_code::POLICY,
        // The protocol has room for 123 bytes.
        reason: why[..why.floor_char_boundary(120)].into(),
    });
    _ = tokio::time::timeout(Duration::from_secs(2), async {
        _ = socket.send(Message::Close(frame)).await;
        // Closing with messages unread would reset the connection before the client read the reason.
        while let Some(Ok(_)) = socket.recv().await {}
    })
    .await;
}

/// Passes messages both ways until the client leaves. The error says which limit it broke.
async fn converse(
    socket: &mut WebSocket,
    mut waiting: mpsc::UnboundedReceiver<(usize, Message)>,
    backlog: &AtomicUsize,
    idle_limit: Duration,
    pass_on: impl Fn(Request),
) -> Result<(), String> {
    let mut allowance = MESSAGES;
    let mut last = Instant::now();
    let mut pings = Pings::new(idle_limit);
    let not_reading = || format!("it read nothing for {} s", idle_limit.as_secs());
    loop {
        let heard = tokio::select! {
            heard = socket.recv() => heard,
            Some((size, message)) = waiting.recv() => {
                let sent = timeout_at(pings.deadline(), socket.send(message)).await;
                if sent.map_err(|_| not_reading())?.is_err() {
                    return Ok(());
                }
                backlog.fetch_sub(size, Ordering::Relaxed);
                continue;
            }
            () = sleep_until(pings.due()) => {
                let ping = Message::Ping(pings.next_ping().ok_or_else(not_reading)?.to_vec().into());
                // A socket that has closed shows in the next read.
                _ = timeout_at(pings.deadline(), socket.send(ping)).await;
                continue;
            }
        };
        let earned = std::mem::replace(&mut last, Instant::now()).elapsed();
        allowance = (allowance + earned.as_secs_f64() * MESSAGES).min(MESSAGES) - 1.0;
        match heard {
            None | Some(Ok(Message::Close(_))) => return Ok(()),
            Some(Err(error)) => return Err(error.to_string()),
            _ if allowance < 0.0 => {
                return Err(format!("it sent more than {MESSAGES} messages a second"));
            }
            Some(Ok(Message::Ping(_))) => {}
            Some(Ok(Message::Pong(bytes))) => pings.note_pong(&bytes),
            Some(Ok(message)) => pass_on(
                serde_json::from_slice(&message.into_data())
                    .map_err(|error| format!("it sent a message that means nothing: {error}"))?,
            ),
        }
    }
}
