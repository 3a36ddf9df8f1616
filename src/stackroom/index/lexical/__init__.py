"""The BM25 index, on tantivy or on Lucene."""
