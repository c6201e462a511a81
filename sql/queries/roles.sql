-- What `vidmine db grant` runs. Default privileges cover what later migrations create.

-- name: owner
-- Who owns the collection, and whether we may act as them.
SELECT pg_get_userbyid(nspowner), pg_has_role(nspowner, 'USAGE')
FROM pg_namespace
WHERE nspname = 'vidmine_data';

-- name: analyst
-- Read every public view and call every public function.
GRANT USAGE ON SCHEMA vidmine TO {role};
GRANT SELECT ON ALL TABLES IN SCHEMA vidmine TO {role};
ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA vidmine GRANT SELECT ON TABLES TO {role};

-- name: worker
-- Besides that, change rows, but never the schema.
GRANT TEMPORARY ON DATABASE {database} TO {role};
GRANT USAGE ON SCHEMA vidmine_data, vidmine_jobs TO {role};
GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA vidmine_data, vidmine_jobs TO {role};
REVOKE INSERT, UPDATE, DELETE ON vidmine_data.alembic_version FROM {role};
GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA vidmine_data, vidmine_jobs TO {role};
ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA vidmine_data, vidmine_jobs
    GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {role};
ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA vidmine_data, vidmine_jobs
    GRANT USAGE, SELECT ON SEQUENCES TO {role};
