//! Reading any part of a NumPy array, from any number of threads.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{BufReader, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, TypeChar};
use positioned_io::ReadAt;

use crate::number::{Decoder, Rounding, decoder};

/// An open `.npy` file of numbers. Its shape and order do not matter to a histogram.
pub struct Array {
    path: PathBuf,
    file: File,
    shape: Vec<u64>,
    length: u64,
    data_offset: u64,
    item_size: usize,
    /// `None` if the file holds this machine's `f32`, which is read straight into place.
    decoder: Option<Decoder>,
}

impl Array {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| path.display().to_string())
    }

    fn parse(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "not a regular file");
        let mut reader = BufReader::new(File::open(path)?);
        let header = NpyHeader::from_reader(&mut reader).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("the file is truncated inside its header"),
            _ => anyhow!("not a .npy file as numpy.save writes it: {}", error.to_string().lines().next().unwrap_or("")),
        })?;
        let DType::Plain(dtype) = header.dtype() else {
            bail!("the array holds records, not integers or floats: save one field of it");
        };
        let decoder = decoder(&dtype)
            .with_context(|| format!("the array holds {dtype} ({:?}), not integers or floats", dtype.type_char()))?;
        let item_size = dtype.size_field() as usize;
        let is_f32 =
            (dtype.type_char(), item_size, dtype.endianness()) == (TypeChar::Float, 4, Endianness::of_machine());

        let shape = header.shape().to_vec();
        let length = shape.iter().fold(1u64, |length, &extent| length.saturating_mul(extent));
        let data_offset = reader.stream_position()?;
        let present = metadata.len().saturating_sub(data_offset) / item_size as u64;
        ensure!(present >= length, "the file is truncated: it holds {present} of {length} values");
        Ok(Self {
            path: path.into(),
            file: reader.into_inner(),
            shape,
            length,
            data_offset,
            item_size,
            decoder: (!is_f32).then_some(decoder),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Whether it is a list, a row or a column.
    pub fn is_flat(&self) -> bool {
        self.shape.iter().filter(|&&extent| extent > 1).count() <= 1
    }

    /// Fills `values` from the array's element `start` on.
    pub fn read(&self, start: u64, values: &mut [f32], rounding: Rounding) -> Result<()> {
        thread_local!(static RAW: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        let offset = self.data_offset + start * self.item_size as u64;
        match self.decoder {
            None => self.file.read_exact_at(offset, bytemuck::cast_slice_mut(values))?,
            Some(decode) => RAW.with_borrow_mut(|raw| {
                raw.resize(values.len() * self.item_size, 0);
                self.file.read_exact_at(offset, raw).map(|()| decode(raw, values, rounding))
            })?,
        }
        Ok(())
    }
}
