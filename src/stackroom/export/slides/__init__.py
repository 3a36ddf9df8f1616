"""A deck: `storyline` says what it tells, `layout` where, and `powerpoint` writes it."""
