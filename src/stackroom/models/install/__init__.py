"""Getting models onto a machine: from the hub, or from a bundle."""
