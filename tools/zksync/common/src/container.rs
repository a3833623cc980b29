//! gpuprove's container: named sections with checksums. gpuprove-files(5) has the layout.

use std::borrow::Cow;
use std::io::{Result, Write};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const ALIGNMENT: usize = 64;
const PIECE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Container<'a>(Vec<(String, Cow<'a, [u8]>)>);

fn put_text(out: &mut Vec<u8>, text: &str, size: usize) {
    out.extend(text.as_bytes());
    out.resize(out.len() + size - text.len(), 0);
}

fn section_checksum(data: &[u8]) -> u64 {
    let pieces = data.chunks(PIECE_BYTES).zip(0..);
    let checksums = pieces.map(|(piece, number)| xxh3_64_with_seed(piece, number));
    checksums.reduce(u64::wrapping_add).unwrap_or_else(|| xxh3_64(data))
}

impl<'a> Container<'a> {
    pub fn bytes(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.push((name.into(), Cow::Owned(bytes.into())));
    }

    /// A section that is too large to copy.
    pub fn borrow(&mut self, name: impl Into<String>, bytes: &'a [u8]) {
        self.0.push((name.into(), Cow::Borrowed(bytes)));
    }

    pub fn indices(&mut self, name: impl Into<String>, values: impl IntoIterator<Item = u32>) {
        self.bytes(name, values.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    }

    pub fn words(&mut self, name: impl Into<String>, values: impl IntoIterator<Item = u64>) {
        self.bytes(name, values.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>());
    }

    /// Returns the checksum of the table of sections, which identifies the file.
    pub fn write(&self, mut out: impl Write, kind: &str, scheme: &str) -> Result<[u8; 8]> {
        let version = if self.0.iter().any(|(_, data)| data.len() > PIECE_BYTES) { 2 } else { 1 };
        let mut header = b"gpuprove".to_vec();
        header.extend([version, self.0.len() as u32].map(u32::to_le_bytes).as_flattened());
        put_text(&mut header, kind, 16);
        put_text(&mut header, scheme, 24);

        let mut table = Vec::new();
        let mut offset = ALIGNMENT * (1 + self.0.len());
        for (name, data) in &self.0 {
            put_text(&mut table, name, 40);
            let numbers = [offset as u64, data.len() as u64, section_checksum(data)];
            table.extend(numbers.map(u64::to_le_bytes).as_flattened());
            offset += data.len().next_multiple_of(ALIGNMENT);
        }

        let checksum = xxh3_64_with_seed(&table, xxh3_64(&header)).to_le_bytes();
        out.write_all(&[&header[..], &checksum, &table].concat())?;
        for (_, data) in &self.0 {
            out.write_all(data)?;
            out.write_all(&[0; ALIGNMENT][..data.len().wrapping_neg() % ALIGNMENT])?;
        }
        out.flush()?;
        Ok(checksum)
    }
}
