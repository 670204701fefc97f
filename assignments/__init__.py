"""The curriculum: predictor and assignment files, their schema, and the sheets issued from them."""
