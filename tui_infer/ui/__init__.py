"""The full-screen tutor. A screen is laid out as styled lines, which one Textual widget paints."""
