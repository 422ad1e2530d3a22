//! When two column names are the same to a person.

/// The name in lower case, with one space between its words. Bytes that are not UTF-8 stay as they are.
pub fn loose_name(name: &[u8]) -> Vec<u8> {
    let mut loose = Vec::with_capacity(name.len());
    for part in name.utf8_chunks() {
        loose.extend(part.valid().to_lowercase().replace(char::is_whitespace, " ").bytes());
        loose.extend(part.invalid());
    }
    loose.split(|byte| *byte == b' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b' ')
}
