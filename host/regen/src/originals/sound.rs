//! An original sound, which is copied as it is.

use super::Originals;
use crate::stand_ins::StandIns;

pub(crate) struct OriginalSound {
    pub file: String,
    /// The engine repeats only a WAV file that has a cue point or a loop.
    pub can_loop: bool,
}

/// `name` is without `sound/`.
pub(crate) fn read(
    originals: &Originals,
    name: &str,
    stand_ins: &mut StandIns,
) -> Option<OriginalSound> {
    let file = originals.file(&format!("sound/{name}"))?;
    let extension = originals.check(&file.path, extension_of(&file.bytes))?;
    originals.note_used(&file);
    Some(OriginalSound {
        file: stand_ins.copy("original", &file.bytes, extension),
        can_loop: extension == "wav" && has_loop(&file.bytes),
    })
}

fn extension_of(bytes: &[u8]) -> Result<&'static str, String> {
    match bytes {
        [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xff, ..] => Ok("mp3"),
        _ => match hound::WavReader::new(bytes) {
            Ok(_) => Ok("wav"),
            Err(cause) => Err(format!(
                "it is no MP3, and no WAV of plain samples: {cause}"
            )),
        },
    }
}

fn has_loop(wav: &[u8]) -> bool {
    let mut rest = wav.get(12..).unwrap_or_default();
    while let Some((&[name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        if &name == b"cue " || &name == b"smpl" {
            return true;
        }
        let size = u32::from_le_bytes([a, b, c, d]) as usize;
        rest = after.get(size.next_multiple_of(2)..).unwrap_or_default();
    }
    false
}
