-- PostgreSQL's image runs this once, when it creates the database.
\getenv password VIDMINE_WORKER_PASSWORD
CREATE ROLE vidmine_worker LOGIN PASSWORD :'password';
