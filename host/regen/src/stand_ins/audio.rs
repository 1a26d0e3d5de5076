//! The generated sounds: a tone and muffled noise, as a seamless loop or a one-shot.

use super::noise::{hash, wave};
use dotbsp_rules::library::Sound;
use glam::IVec2;

const RATE: u32 = 22_050;
/// Every pitch and pulse in the table makes whole cycles in this time.
const LOOP_SECONDS: f32 = 2.0;
const PEAK: f32 = 0.5;

pub(super) fn wav(sound: &Sound, looped: bool) -> Vec<u8> {
    let samples = synthesise(sound, looped);
    let loudest = samples.iter().fold(f32::MIN_POSITIVE, |loudest, sample| {
        sample.abs().max(loudest)
    });
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
        let gain = PEAK / loudest * f32::from(i16::MAX);
        samples
            .iter()
            .try_for_each(|sample| writer.write_sample((sample * gain) as i16))?;
        writer.finalize()
    });
    written.expect("a sound encodes into memory");
    bytes.into_inner()
}

fn synthesise(sound: &Sound, looped: bool) -> Vec<f32> {
    let seconds = if looped { LOOP_SECONDS } else { sound.seconds };
    let length = (seconds * RATE as f32) as i32;
    let opening = 1.0 - libm::expf(-std::f32::consts::TAU * sound.cutoff / RATE as f32);

    // The filter runs twice through the same noise, so that the end of the second pass meets its start.
    let mut muffled = 0.0;
    let noise = (0..2 * length).map(|at| {
        muffled += opening * (hash(IVec2::new(at % length, 0), 7) * 2.0 - 1.0 - muffled);
        muffled / opening.sqrt()
    });
    let noise: Vec<f32> = noise.collect();

    let sample = |(at, noise): (usize, &f32)| {
        let time = at as f32 / RATE as f32;
        let tone = 0.7 * wave(sound.pitch * time) + 0.3 * wave(2.0 * sound.pitch * time);
        let swell = 0.7 + 0.3 * wave(sound.pulse * time);
        let left = 1.0 - time / seconds;
        let envelope = if looped {
            1.0
        } else {
            (time / 0.004).min(1.0) * left * left * left
        };
        (tone + (noise - tone) * sound.noise) * swell * envelope
    };
    noise[length as usize..]
        .iter()
        .enumerate()
        .map(sample)
        .collect()
}
