"""The browser. Nothing here is imported until a page needs it."""
