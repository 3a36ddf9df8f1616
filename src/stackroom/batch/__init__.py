"""Many jobs on one library: batch reports and the question grid."""
