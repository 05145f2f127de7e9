"""Parity with R: cases, their recorded answers, and the comparison. See docs/validation.md."""
