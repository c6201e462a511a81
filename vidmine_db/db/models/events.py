"""Events and topics."""
