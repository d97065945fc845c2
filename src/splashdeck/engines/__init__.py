"""Protocol drivers. Each turns an agent's wire messages into `model.changes`; nothing above names a vendor."""
