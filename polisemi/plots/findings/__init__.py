"""The plots and the report of shares and effects."""
