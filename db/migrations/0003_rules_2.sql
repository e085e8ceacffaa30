-- An instance of the first release would pass over the adoption of rules 2, and go on deciding by rules 1.
-- Each of its commits begins with this function, so under a new name none of them goes through.
ALTER FUNCTION advance_head RENAME TO advance_head_2;
