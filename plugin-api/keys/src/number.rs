//! Numbers read as the engine reads them: the longest prefix that makes sense,
//! and 0 for junk.

/// C's `atof`: `187,5` is 187.
pub fn float(text: &str) -> f32 {
    let text = text.trim_start();
    let bytes = text.as_bytes();
    let mut end = digits_end(bytes, sign_end(bytes, 0));
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(bytes, end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let start = sign_end(bytes, end + 1);
        if digits_end(bytes, start) > start {
            end = digits_end(bytes, start);
        }
    }
    let value = text[..end].parse::<f32>().ok();
    value.filter(|value| value.is_finite()).unwrap_or(0.0)
}

/// C's `atoi`: `3.9` is 3.
pub fn int(text: &str) -> i32 {
    let text = text.trim_start();
    let end = digits_end(text.as_bytes(), sign_end(text.as_bytes(), 0));
    text[..end].parse::<i64>().map_or(0, |value| value as i32)
}

/// Floats split on white space; missing parts are 0.
pub fn floats<const N: usize>(text: &str) -> [f32; N] {
    let mut parts = text.split_whitespace().map(float);
    std::array::from_fn(|_| parts.next().unwrap_or(0.0))
}

/// Three channels, each wrapped to a byte.
pub fn colour(text: &str) -> [u8; 3] {
    let mut parts = text.split_whitespace().map(int);
    std::array::from_fn(|_| parts.next().unwrap_or(0) as u8)
}

fn sign_end(bytes: &[u8], start: usize) -> usize {
    start + usize::from(matches!(bytes.get(start), Some(b'+' | b'-')))
}

fn digits_end(bytes: &[u8], start: usize) -> usize {
    let digits = bytes[start..].iter().take_while(|b| b.is_ascii_digit());
    start + digits.count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_take_the_longest_prefix() {
        let cases = [
            ("187,5", 187.0),
            ("1.5x", 1.5),
            ("1e3", 1e3),
            ("2e", 2.0),
            (" -.5", -0.5),
            ("ab", 0.0),
            ("1e99", 0.0),
            ("é", 0.0),
        ];
        for (text, value) in cases {
            assert_eq!(float(text), value, "{text}");
        }
    }

    #[test]
    fn ints_stop_at_the_first_other_character() {
        for (text, value) in [("3.9", 3), ("12ab", 12), ("1e3", 1), (".5", 0), ("-7", -7)] {
            assert_eq!(int(text), value, "{text}");
        }
    }

    #[test]
    fn missing_parts_are_zero_and_channels_wrap() {
        assert_eq!(floats("1 2"), [1.0, 2.0, 0.0]);
        assert_eq!(colour("300 7"), [44, 7, 0]);
    }
}
