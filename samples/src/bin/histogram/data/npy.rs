//! Reading any part of a NumPy array, from any number of threads.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, TypeChar, TypeStr};
use positioned_io::ReadAt;

use super::long_double::LongDouble;
use super::{Edge, Format, Kind, Number, Value, with_type};

/// An open `.npy` file of numbers. Its shape and order do not matter to a histogram.
pub struct Array {
    pub path: PathBuf,
    pub length: u64,
    /// The type that `read` gives: the file's own, but `u8` for booleans and `f64` for `longdouble`.
    pub format: Format,
    file: File,
    dtype: TypeStr,
    shape: Vec<u64>,
    data_offset: u64,
}

impl Array {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| path.display().to_string())
    }

    fn parse(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "not a regular file");
        let mut reader = BufReader::new(File::open(path)?);
        let start = reader.fill_buf()?;
        ensure!(start.starts_with(b"\x93NUMPY"), "not a .npy file{}", how_to_convert(start));
        let header = NpyHeader::from_reader(&mut reader).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("the file is truncated inside its header"),
            _ => anyhow!("not a .npy file as numpy.save writes it: {}", error.to_string().lines().next().unwrap_or("")),
        })?;
        let DType::Plain(dtype) = header.dtype() else {
            bail!("the array holds records, not integers or floats: save one field of it");
        };
        let kind = match (dtype.type_char(), dtype.size_field()) {
            (TypeChar::Int, 1 | 2 | 4 | 8) => Kind::Signed,
            (TypeChar::Uint, 1 | 2 | 4 | 8) | (TypeChar::Bool, 1) => Kind::Unsigned,
            (TypeChar::Float, 2 | 4 | 8 | 16) => Kind::Float,
            (other, _) => bail!("the array holds {dtype} ({other:?}), not integers or floats"),
        };
        let format = Format { kind, bits: 8 * dtype.size_field().min(8) as u32 };

        let shape = header.shape().to_vec();
        let length = shape.iter().fold(1u64, |length, &extent| length.saturating_mul(extent));
        let data_offset = reader.stream_position()?;
        let present = metadata.len().saturating_sub(data_offset) / dtype.size_field();
        ensure!(present >= length, "the file is truncated: it holds {present} of {length} values");
        Ok(Self { path: path.into(), length, format, file: reader.into_inner(), dtype, shape, data_offset })
    }

    /// Whether it is a list, a row or a column.
    pub fn is_flat(&self) -> bool {
        self.shape.iter().filter(|&&extent| extent > 1).count() <= 1
    }

    pub fn is_long_double(&self) -> bool {
        self.dtype.size_field() == 16
    }

    /// Fills `bytes` with the values from `start` on, in this machine's byte order.
    pub fn read(&self, start: u64, bytes: &mut [u8]) -> Result<()> {
        if self.is_long_double() {
            for (value, bytes) in self.long_doubles(start, bytes.len() / 8)?.zip(bytes.chunks_exact_mut(8)) {
                bytes.copy_from_slice(&value.rounded_down().to_ne_bytes());
            }
            return Ok(());
        }
        self.read_items(start, bytes)?;
        if self.dtype.type_char() == TypeChar::Bool {
            bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Ok(())
    }

    /// The whole array. With `round_up` a `longdouble` is rounded as an edge, and not as a value.
    pub fn numbers(&self, round_up: bool) -> Result<Vec<Number>> {
        fn numbers<T: Value>(array: &Array) -> Result<Vec<Number>> {
            let mut values = vec![T::zeroed(); array.length as usize];
            array.read(0, bytemuck::cast_slice_mut(&mut values))?;
            Ok(values.into_iter().map(|value| T::Edge::from(value).number()).collect())
        }
        if round_up && self.is_long_double() {
            return Ok(self.long_doubles(0, self.length as usize)?.map(|edge| edge.rounded_up()).collect());
        }
        with_type!(self.format, numbers(self))
    }

    fn long_doubles(&self, start: u64, length: usize) -> Result<impl Iterator<Item = LongDouble>> {
        let mut items = vec![0u128; length];
        self.read_items(start, bytemuck::cast_slice_mut(&mut items))?;
        Ok(items.into_iter().map(LongDouble::from_bits))
    }

    fn read_items(&self, start: u64, bytes: &mut [u8]) -> Result<()> {
        let size = self.dtype.size_field();
        let explain = |error: io::Error| match error.kind() {
            ErrorKind::UnexpectedEof => anyhow!("the file shrank while it was being read"),
            _ => error.into(),
        };
        let read = self.file.read_exact_at(self.data_offset + start * size, bytes).map_err(explain);
        read.with_context(|| self.path.display().to_string())?;
        if self.dtype.endianness() != Endianness::of_machine() {
            match size {
                2 => swap(bytes, u16::swap_bytes),
                4 => swap(bytes, u32::swap_bytes),
                8 => swap(bytes, u64::swap_bytes),
                16 => swap(bytes, u128::swap_bytes),
                _ => {}
            }
        }
        Ok(())
    }
}

fn swap<T: bytemuck::Pod>(bytes: &mut [u8], swapped: impl Fn(T) -> T) {
    bytemuck::cast_slice_mut(bytes).iter_mut().for_each(|item| *item = swapped(*item));
}

/// For a file of another kind, which begins with `start`.
fn how_to_convert(start: &[u8]) -> String {
    let (kind, array) = match start {
        [] => return ": it is empty".into(),
        [b'P', b'K', 3 | 5, ..] => ("an .npz archive", "numpy.load(FILE)[NAME]"),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] | [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => {
            ("an image", "numpy.asarray(PIL.Image.open(FILE))")
        }
        _ if !start.contains(&0) => ("text", "numpy.loadtxt(FILE, delimiter=',')"),
        _ => return ". Save the values with numpy.save".into(),
    };
    format!(", but {kind}. Convert it in Python: numpy.save('data.npy', {array})")
}
