-- Newest first, at most `most` of a stream's rows below both bounds. It asks only the stretches that the stream has marked.
-- With sorting off the planner takes the stream's index, and never reads a whole stretch by the primary key.
CREATE OR REPLACE FUNCTION stream_tail(wanted text, below_index bigint, below_seq bigint, most integer)
RETURNS TABLE (index bigint, leaf text) LANGUAGE plpgsql STABLE ROWS 10 SET enable_sort = off AS $$
DECLARE
  mark record;
  until bigint;
  got integer;
BEGIN
  FOR mark IN SELECT m.seq, m.index FROM stream_marks m WHERE m.stream = wanted AND m.seq < below_seq ORDER BY m.seq DESC LOOP
    CONTINUE WHEN mark.index >= below_index;
    until := least(below_index, (mark.index / 65536 + 1) * 65536);
    RETURN QUERY SELECT e.index, e.leaf FROM events e
      WHERE e.stream = wanted AND e.seq >= mark.seq AND e.seq < below_seq AND e.index >= mark.index AND e.index < until
      ORDER BY e.seq DESC LIMIT most;
    GET DIAGNOSTICS got = ROW_COUNT;
    -- The server's role may add marks. One that leads to nothing must not hide the newest events from the marks before it.
    CONTINUE WHEN got = 0;
    most := most - got;
    EXIT WHEN most <= 0;
    below_seq := mark.seq;
  END LOOP;
END
$$;
