"""The links to other machines that run Splashdeck, which users call hosts."""
