"""Sessions: their records, transcripts, agents and turns."""
