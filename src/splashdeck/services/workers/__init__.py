"""The agents that Splashdeck may choose as workers by itself: their accounts, qualification and tokens."""
