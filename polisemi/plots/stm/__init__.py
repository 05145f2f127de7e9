"""The plots of R's stm."""
