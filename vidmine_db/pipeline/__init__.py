"""The stages, which carry data between the tables and the algorithms. `stages.py` orders them."""
