-- `events` and `vault` become partitioned by index. Each existing table becomes the first partition as it is, so no row is
-- copied or rewritten. docs/postgres.md explains the design.

-- Postgres has no unique index across partitions. The marks take over from the one on stream and seq.
CREATE TABLE "stream_marks" (
	"stream" text COLLATE "C" NOT NULL,
	"seq" bigint NOT NULL,
	"index" bigint NOT NULL
);
--> statement-breakpoint
-- First, so that nothing is written which the marks would miss.
LOCK TABLE head, events, vault;
--> statement-breakpoint
-- Progress: marking where each stream is
-- In steps.
INSERT INTO stream_marks (stream, seq, index)
SELECT stream, min(seq), min(index) FROM events WHERE index >= $1 AND index < $2 GROUP BY stream, index / 65536;
--> statement-breakpoint
-- Progress: indexing the marks
ALTER TABLE "stream_marks" ADD CONSTRAINT "stream_marks_stream_seq" PRIMARY KEY("stream","seq");
--> statement-breakpoint
CREATE TRIGGER stream_marks_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON stream_marks
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
-- Newest first, at most `most` of a stream's rows below both bounds. It asks only the stretches that the stream has marked.
-- With sorting off the planner takes the stream's index, and never reads a whole stretch by the primary key.
CREATE FUNCTION stream_tail(wanted text, below_index bigint, below_seq bigint, most integer)
RETURNS TABLE (index bigint, leaf text) LANGUAGE plpgsql STABLE ROWS 10 SET enable_sort = off AS $$
DECLARE
  mark record;
  until bigint;
  got integer;
BEGIN
  FOR mark IN SELECT m.seq, m.index FROM stream_marks m WHERE m.stream = wanted AND m.seq < below_seq ORDER BY m.seq DESC LOOP
    IF mark.index < below_index THEN
      until := least(below_index, (mark.index / 65536 + 1) * 65536);
      RETURN QUERY SELECT e.index, e.leaf FROM events e
        WHERE e.stream = wanted AND e.seq >= mark.seq AND e.seq < below_seq AND e.index >= mark.index AND e.index < until
        ORDER BY e.seq DESC LIMIT most;
      GET DIAGNOSTICS got = ROW_COUNT;
      most := most - got;
      EXIT WHEN most <= 0;
    END IF;
    below_seq := mark.seq;
  END LOOP;
END
$$;
--> statement-breakpoint
-- How many events a new partition holds. A billion events make 60 of them.
CREATE FUNCTION partition_width() RETURNS bigint LANGUAGE sql STABLE RETURN 16777216;
--> statement-breakpoint
ALTER TABLE events RENAME TO events_0;
--> statement-breakpoint
ALTER INDEX events_pkey RENAME TO events_0_pkey;
--> statement-breakpoint
ALTER INDEX events_stream_seq RENAME TO events_0_stream_seq;
--> statement-breakpoint
CREATE TABLE events (LIKE events_0 INCLUDING DEFAULTS INCLUDING STORAGE, PRIMARY KEY (index)) PARTITION BY RANGE (index);
--> statement-breakpoint
-- A statement's trigger is not inherited, so each partition has its own as well.
CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
ALTER TABLE vault RENAME TO vault_0;
--> statement-breakpoint
ALTER INDEX vault_pkey RENAME TO vault_0_pkey;
--> statement-breakpoint
CREATE TABLE vault (LIKE vault_0 INCLUDING DEFAULTS INCLUDING STORAGE, PRIMARY KEY (first)) PARTITION BY RANGE (first);
--> statement-breakpoint
-- Progress: attaching the tables as the first partitions, which reads them once
DO $$
DECLARE
  size bigint := greatest((SELECT max(index) FROM events_0), (SELECT max(first) FROM vault_0), 0);
  reach bigint := (size / partition_width() + 1) * partition_width();
BEGIN
  EXECUTE format('ALTER TABLE events ATTACH PARTITION events_0 FOR VALUES FROM (MINVALUE) TO (%s)', reach);
  EXECUTE format('ALTER TABLE vault ATTACH PARTITION vault_0 FOR VALUES FROM (MINVALUE) TO (%s)', reach);
END
$$;
--> statement-breakpoint
-- Rights stay with a table that is renamed, so they are handed on. Whoever could read the events can read their marks.
DO $$
DECLARE
  statement text;
BEGIN
  FOR statement IN
    SELECT format('GRANT %s ON %s TO %s', privilege_type, heir, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM (VALUES ('events_0', 'events'), ('events_0', 'stream_marks'), ('vault_0', 'vault')) pair (former, heir)
      JOIN pg_class ON pg_class.oid = former::regclass, aclexplode(relacl)
    WHERE grantee <> relowner
  LOOP
    EXECUTE statement;
  END LOOP;
END
$$;
--> statement-breakpoint
-- No trigger fires on DETACH or DROP, short of an event trigger, which takes a superuser. A foreign key refuses both.
CREATE TABLE "partition_pins" (
	"name" text PRIMARY KEY NOT NULL,
	"index" bigint,
	"first" bigint
);
--> statement-breakpoint
ALTER TABLE "partition_pins" ADD CONSTRAINT "partition_pins_index_events_index_fk" FOREIGN KEY ("index") REFERENCES "events"("index");
--> statement-breakpoint
ALTER TABLE "partition_pins" ADD CONSTRAINT "partition_pins_first_vault_first_fk" FOREIGN KEY ("first") REFERENCES "vault"("first");
--> statement-breakpoint
-- The first index that a table has no partition for.
CREATE FUNCTION partition_reach(parent regclass) RETURNS bigint LANGUAGE sql
RETURN (
  SELECT coalesce(max(substring(pg_get_expr(relpartbound, oid) FROM 'TO [(]''?([0-9]+)')::bigint), 0)
  FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = parent
);
--> statement-breakpoint
-- Adds partitions until there is one for `size`. With `refusal` they are those of the events.
CREATE FUNCTION add_partitions(parent regclass, size bigint, width bigint, reach bigint, refusal regproc) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  short name := (SELECT relname FROM pg_class WHERE oid = parent);
  made text;
  statement text;
BEGIN
  WHILE reach <= size LOOP
    made := format('%s.%I', (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = parent), short || '_' || reach);
    -- CREATE TABLE ... PARTITION OF would lock every commit out. Attaching does not.
    EXECUTE format('CREATE TABLE %s (LIKE %s INCLUDING ALL)', made, parent);
    IF refusal IS NOT NULL THEN
      EXECUTE format('CREATE UNIQUE INDEX %I ON %s (stream, seq)', short || '_' || reach || '_stream_seq', made);
      EXECUTE format('CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %s
        FOR EACH STATEMENT EXECUTE FUNCTION %s()', made, refusal);
    END IF;
    -- Whatever the default privileges, it can only be read, and by those who can read its table, as pg_dump must.
    FOR statement IN
      SELECT format(CASE oid WHEN parent THEN 'GRANT SELECT ON %s TO %s' ELSE 'REVOKE ALL ON %s FROM %s' END,
        made, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
      FROM pg_class, aclexplode(relacl)
      WHERE grantee <> relowner AND (oid = made::regclass OR oid = parent AND privilege_type = 'SELECT')
      ORDER BY oid = parent
    LOOP
      EXECUTE statement;
    END LOOP;
    EXECUTE format('ALTER TABLE %s ATTACH PARTITION %s FOR VALUES FROM (%s) TO (%s)',
      parent, made, CASE reach WHEN 0 THEN 'MINVALUE' ELSE reach::text END, reach + width);
    reach := reach + width;
  END LOOP;
END
$$;
--> statement-breakpoint
-- Pins each partition that has a row and no pin yet.
CREATE FUNCTION pin_partitions(parent regclass, key name, pins regclass) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  part record;
BEGIN
  FOR part IN EXECUTE format('SELECT oid::regclass AS whole, relname::text FROM pg_inherits JOIN pg_class ON oid = inhrelid
    WHERE inhparent = $1 AND relname NOT IN (SELECT name FROM %s)', pins) USING parent
  LOOP
    EXECUTE format('INSERT INTO %1$s (name, %2$I) SELECT $1, %2$I FROM %3$s ORDER BY %2$I LIMIT 1 ON CONFLICT DO NOTHING',
      pins, key, part.whole) USING part.relname;
  END LOOP;
END
$$;
--> statement-breakpoint
-- The one function that runs with the owner's rights. Its names are bound now, so it needs no schema in its search path,
-- and no object of a caller's can stand in for one. Callers take turns, so each sees what the one before has added.
CREATE FUNCTION keep_partitions(size bigint) RETURNS void LANGUAGE sql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '5s'
BEGIN ATOMIC
  SELECT pg_advisory_xact_lock(hashtext('flowledger partitions'));
  SELECT add_partitions('events', size + partition_width() / 2, partition_width(), partition_reach('events'), 'refuse_change');
  SELECT add_partitions('vault', size + partition_width() / 2, partition_width(), partition_reach('vault'), NULL);
  SELECT pin_partitions('events', 'index', 'partition_pins'), pin_partitions('vault', 'first', 'partition_pins');
END;
--> statement-breakpoint
REVOKE ALL ON FUNCTION keep_partitions FROM PUBLIC;
--> statement-breakpoint
-- In two statements, since a table cannot be altered by a query that reads it.
DO $$
DECLARE
  size bigint := (SELECT coalesce(max(index), 0) FROM events);
BEGIN
  PERFORM keep_partitions(size);
END
$$;
