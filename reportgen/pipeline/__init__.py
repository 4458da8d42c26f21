"""From a spec to a published site, and back: `build`, `render` and `verify`."""
