CREATE TABLE "spent_keys" (
	"key" uuid PRIMARY KEY NOT NULL,
	"secret" smallint DEFAULT 1 NOT NULL
);
--> statement-breakpoint
-- The keys that are there get their 30 days from now. A default does that without rewriting the rows.
ALTER TABLE "idempotency_keys" ADD COLUMN "expires" bigint DEFAULT (extract(epoch from now()) * 1000)::bigint + 2592000000;--> statement-breakpoint
ALTER TABLE "idempotency_keys" ALTER COLUMN "expires" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "idempotency_keys" ADD COLUMN "dated" boolean;--> statement-breakpoint
CREATE INDEX "idempotency_keys_expires" ON "idempotency_keys" USING btree ("expires");