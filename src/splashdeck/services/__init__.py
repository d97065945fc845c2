"""What Splashdeck does. Every face reaches these through the API."""
