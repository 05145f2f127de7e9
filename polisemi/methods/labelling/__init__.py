"""Transfer topic labelling: labels for fitted topics from the text of a codebook."""
