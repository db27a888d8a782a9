//! Samplers.

use super::{Context, Members};
use crate::arguments::Properties;
use crate::prelude::*;

pub struct Sampler {
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    properties: Properties<cl_sampler_properties>,
}

impl Kind for Sampler {
    type Opaque = _cl_sampler;
    const LETTER: u8 = b'S';
    const INVALID: cl_int = CL_INVALID_SAMPLER;

    fn list_in(context: &Context) -> Option<&Members> {
        Some(&context.samplers)
    }
}

impl Sampler {
    unsafe fn create(self, context: cl_context) -> Result<cl_sampler> {
        let context = Object::<Context>::get(context)?;
        let is_valid = self.normalized <= CL_TRUE
            && (CL_ADDRESS_NONE..=CL_ADDRESS_MIRRORED_REPEAT).contains(&self.addressing)
            && matches!(self.filter, CL_FILTER_NEAREST | CL_FILTER_LINEAR);
        ensure(is_valid, CL_INVALID_VALUE)?;
        Ok(Object::in_context(&context, self).into_handle())
    }
}

pub unsafe fn clCreateSampler(
    context: cl_context,
    normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
) -> Result<cl_sampler> {
    Sampler { normalized, addressing, filter, properties: Properties::default() }.create(context)
}

pub unsafe fn clCreateSamplerWithProperties(
    context: cl_context,
    properties: *const cl_sampler_properties,
) -> Result<cl_sampler> {
    let known = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    let properties = Properties::read(properties, &known.map(Into::into), CL_INVALID_VALUE)?;
    let value = |key: cl_sampler_info, default| match properties.get(key.into()) {
        Some(value) => cl_uint::try_from(value).or(Err(CL_INVALID_VALUE)),
        None => Ok(default),
    };
    let sampler = Sampler {
        normalized: value(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE)?,
        addressing: value(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP)?,
        filter: value(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST)?,
        properties,
    };
    sampler.create(context)
}

counted!(Sampler, clRetainSampler, clReleaseSampler);

pub unsafe fn clGetSamplerInfo(sampler: cl_sampler, query: cl_sampler_info) -> Result<Answer> {
    let sampler = Object::<Sampler>::get(sampler)?;
    Ok(match query {
        CL_SAMPLER_REFERENCE_COUNT => one(sampler.other_references()),
        CL_SAMPLER_CONTEXT => one(sampler.context().handle()),
        CL_SAMPLER_NORMALIZED_COORDS => one(sampler.normalized),
        CL_SAMPLER_ADDRESSING_MODE => one(sampler.addressing),
        CL_SAMPLER_FILTER_MODE => one(sampler.filter),
        CL_SAMPLER_PROPERTIES => sampler.properties.answer(),
        _ => return Err(CL_INVALID_VALUE),
    })
}
