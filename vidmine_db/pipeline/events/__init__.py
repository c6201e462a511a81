"""Topic detection and tracking: videos make events, and events make topics."""
