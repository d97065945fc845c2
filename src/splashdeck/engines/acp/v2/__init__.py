"""ACP v2, a preview that an agent is offered only where the user says so."""
