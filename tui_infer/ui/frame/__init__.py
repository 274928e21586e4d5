"""What every screen shares: the header and footer, keys, scrolling, typing and colours."""
