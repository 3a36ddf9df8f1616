"""Whether an answer or a sentence says only what its quotes say."""
