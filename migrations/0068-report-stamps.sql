-- Lets a device say in a few bytes that it holds what it last reported. Empty if it must send its copies again.
ALTER TABLE device_reports ADD COLUMN stamp text NOT NULL DEFAULT '';
