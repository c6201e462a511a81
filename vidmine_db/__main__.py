"""Make `python -m vidmine_db` the same as `vidmine`."""

from vidmine_db.cli import main

main()
