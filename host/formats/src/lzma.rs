//! Raw LZMA streams, as lumps and pak entries wrap them.

use crate::cursor::Cursor;
use crate::{Error, Result, limits};
use liblzma::bufread::XzDecoder;
use liblzma::stream::Stream;
use std::io::{self, Read};

const MAGIC: &[u8] = b"LZMA";
/// No stream unpacks to more than about 7,000 times its length.
const MOST_EXPANSION: usize = 8192;

/// A stream behind the engine's 17-byte header.
pub(crate) struct Wrapped<'a> {
    pub unpacked_size: usize,
    /// Five property bytes, then the stream.
    body: &'a [u8],
}

impl<'a> Wrapped<'a> {
    /// `None` if the bytes do not start with the header.
    pub fn find(bytes: &'a [u8]) -> Option<Self> {
        let mut cursor = Cursor::at(bytes.strip_prefix(MAGIC)?, 0, "an LZMA header");
        let [unpacked_size, _stream_size] = cursor.read::<[u32; 2]>().ok()?;
        Some(Self {
            unpacked_size: unpacked_size as usize,
            body: cursor.rest(),
        })
    }

    /// Unpacks at most the first `length` bytes.
    pub fn unpack(&self, length: usize) -> Result<Vec<u8>> {
        unpack(self.body, self.unpacked_size, length)
    }

    /// Unpacks all of it, and keeps none.
    pub fn check(&self) -> Result<()> {
        read_stream(self.body, self.unpacked_size, usize::MAX, |stream| {
            Ok(io::copy(stream, &mut io::sink())? as usize)
        })
    }
}

/// Unpacks at most the first `length` bytes of a stream that holds `size`.
pub(crate) fn unpack(body: &[u8], size: usize, length: usize) -> Result<Vec<u8>> {
    // The vector grows with what really unpacks, not with what the header claims.
    let mut bytes = Vec::new();
    read_stream(body, size, length, |stream| stream.read_to_end(&mut bytes))?;
    Ok(bytes)
}

/// `read` takes the unpacked bytes, and returns how many there were.
fn read_stream(
    body: &[u8],
    size: usize,
    length: usize,
    read: impl FnOnce(&mut dyn Read) -> io::Result<usize>,
) -> Result<()> {
    limits::within(size, limits::MAP, "bytes of LZMA data")?;
    let mut cursor = Cursor::at(body, 0, "an LZMA header");
    let properties = cursor.read::<u8>()?;
    let wanted = length.min(size);
    // The dictionary is allocated at once, and need hold no more than can come out.
    let most = wanted.min(body.len().saturating_mul(MOST_EXPANSION));
    let dictionary = cursor.read::<u32>()?.min(most as u32).max(4096);

    let header = [
        &[properties][..],
        &dictionary.to_le_bytes(),
        &(size as u64).to_le_bytes(),
    ]
    .concat();

    let unpacked = Stream::new_lzma_decoder(u64::MAX)
        .map_err(io::Error::from)
        .and_then(|stream| {
            let decoder = XzDecoder::new_stream(header.chain(cursor.rest()), stream);
            read(&mut decoder.take(wanted as u64))
        })
        .map_err(|error| Error::damaged(format!("LZMA data does not unpack ({error})")))?;
    if unpacked < wanted {
        return Err(Error::damaged("LZMA data ends early"));
    }
    Ok(())
}
