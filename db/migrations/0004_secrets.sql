CREATE TABLE "seals" (
	"first" bigint PRIMARY KEY NOT NULL,
	"secret" smallint NOT NULL,
	"seals" "bytea" NOT NULL
);
--> statement-breakpoint
ALTER TABLE "events" ADD COLUMN "secret" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "head" ADD COLUMN "secret" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "head" ADD COLUMN "oldest_secret" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "idempotency_keys" ADD COLUMN "secret" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "vault" ADD COLUMN "secret" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "vault" ADD COLUMN "layout" smallint DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "logins" ADD COLUMN "secret" smallint DEFAULT 1 NOT NULL;