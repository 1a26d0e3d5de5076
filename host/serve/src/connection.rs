//! Accepts connections, and closes each that has taken nothing from the server for too long: one
//! that never finishes its request, never reads its download, or is kept open unused.

use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, Sleep};

pub(crate) struct Listener {
    pub socket: TcpListener,
    pub idle_limit: Duration,
}

pub(crate) struct Connection {
    stream: TcpStream,
    idle_limit: Duration,
    /// Only a write moves it on, so a request that comes a byte at a time gains nothing.
    deadline: Pin<Box<Sleep>>,
}

impl axum::serve::Listener for Listener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let (stream, address) = axum::serve::Listener::accept(&mut self.socket).await;
        // A tick's packet is small, and must not wait for the next.
        _ = stream.set_nodelay(true);
        let connection = Connection {
            stream,
            idle_limit: self.idle_limit,
            deadline: Box::pin(tokio::time::sleep(self.idle_limit)),
        };
        (connection, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Connection {
    /// For a read or a write that has to wait. Fails once the deadline has passed.
    fn wait<T>(&mut self, cx: &mut Context) -> Poll<io::Result<T>> {
        ready!(self.deadline.as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        match Pin::new(&mut self.stream).poll_read(cx, buffer) {
            Poll::Pending => self.wait(cx),
            read => read,
        }
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(cx, pieces)
        else {
            return self.wait(cx);
        };
        let deadline = Instant::now() + self.idle_limit;
        self.deadline.as_mut().reset(deadline);
        Poll::Ready(written)
    }

    /// Otherwise the HTTP library would copy each download into a buffer of its own.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
