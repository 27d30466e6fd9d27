-- The operator sees where any org's read models are parked, and why, in one query.

GRANT SELECT (parked_position, parked_error, attempts) ON checkpoints TO skillhive_sweeper;
