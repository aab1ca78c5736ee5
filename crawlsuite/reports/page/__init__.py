"""The HTML report: a page whose script draws it from embedded JSON, or from `serve`."""
