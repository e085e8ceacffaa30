-- The first statement of every commit. It raises, so that the statements pipelined behind it do not run.
CREATE FUNCTION advance_head(old_mac bytea, new_size bigint, new_root bytea, new_mac bytea) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE head SET size = new_size, root = new_root, mac = new_mac WHERE mac = old_mac;
  IF NOT FOUND THEN
    RAISE EXCEPTION 'the head has moved' USING ERRCODE = 'serialization_failure';
  END IF;
  IF current_setting('synchronous_commit') = 'off' THEN
    SET LOCAL synchronous_commit = on;
  END IF;
END
$$;
--> statement-breakpoint
-- Ciphertext does not compress, so Postgres need not try.
ALTER TABLE vault ALTER COLUMN ciphertext SET STORAGE EXTERNAL;
--> statement-breakpoint
-- Stream names are only ever matched whole, and comparing bytes is faster than a locale.
ALTER TABLE events ALTER COLUMN stream TYPE text COLLATE "C";
