-- A stored reply is encrypted again when the secret key is rotated.
GRANT UPDATE (sealed_reply) ON replies TO skillhive_app;
