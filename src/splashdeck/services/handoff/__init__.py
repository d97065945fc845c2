"""Going on with stopped work: by another agent, or by the same one once its usage limit has reset."""
