"""Files, tables and text as users save them."""
